// The table of rows, sorted and filtered.
import { amend, go, setting } from "page/address.js";
import { colourOf } from "page/colours.js";
import { byId, el, withAttributes, slowStepNote, show } from "page/dom.js";
import { matcher } from "page/filter.js";
import { shortList } from "page/more.js";
import { count, ifKnown, keyName, number, percent, printable, time } from "page/units.js";

const ROWS_AT_FIRST = 20;
const BY_NAME = new Intl.Collator("en", { numeric: true });

/** @typedef {Row & Key} KeyedRow */
/** @typedef {{ id: string, title: string, value: (row: KeyedRow) => number | undefined, format: (value: number) => string, kind?: "time" | "share" }} Column */

/** @param {number} value */
function unlessZero(value) {
  return value === 0 ? "" : count(value);
}

/** @type {Column[]} */
const REPLAY_COLUMNS = [
  { id: "replays", title: "replays", value: (row) => row.recoveredOps, format: unlessZero },
  { id: "rearms", title: "re-arms", value: (row) => row.rearms, format: unlessZero },
  { id: "failed", title: "failed", value: (row) => row.failedOps, format: unlessZero },
];

/** @param {Workload} workload @returns {Column[]} */
function columnsOf(workload) {
  const each = workload.tokens > 0 ? " a token" : "";
  return [
    { id: "tiles", title: "tiles", value: (row) => row.tiles, format: count },
    { id: "mean", title: "mean", value: (row) => row.meanSeconds, format: time, kind: "time" },
    {
      id: "time",
      title: `time${each}`,
      value: (row) => (row.perToken ?? row).wholeSeconds,
      format: time,
      kind: "time",
    },
    { id: "ops", title: `ops${each}`, value: (row) => (row.perToken ?? row).ops, format: number },
    { id: "share", title: "share", value: (row) => row.wholeShare, format: percent, kind: "share" },
    ...(workload.totals.recoveredOps + workload.totals.failedOps > 0 ? REPLAY_COLUMNS : []),
  ];
}

/** @param {KeyedRow} row @param {Column[]} columns */
function cellsOf(row, columns) {
  return columns.map(({ value, format, kind }) => ({ text: ifKnown(value(row), format), value: value(row), kind }));
}

/** @param {Workload} workload @param {Column[]} columns @param {string} filter */
function matchingRows(workload, columns, filter) {
  const rows = workload.families.flatMap((family) => family.rows.map((row) => ({ ...row, family: family.family })));
  const matches = matcher(filter);
  return filter ? rows.filter((row) => matches(printable(keyName(row)), cellsOf(row, columns))) : rows;
}

/** The URL's `sort` is a column's id, with a leading "-" for descending order. @param {Column[]} columns */
function orderAmong(columns) {
  const asked = setting("sort") ?? "";
  const id = asked.replace(/^-/, "");
  return id === "name" || columns.some((column) => column.id === id)
    ? { id, descending: asked !== id }
    : { id: "time", descending: true };
}

/** @param {KeyedRow} row @param {Column[]} columns */
function lineOf(row, columns) {
  return el(
    `tr.${colourOf(row.family)}`,
    el("td.text.name", row.family, el("span.note", `/${row.function}`), slowStepNote(row.meanNote)),
    cellsOf(row, columns).map((cell) => el("td", cell.text)),
  );
}

/** @returns {(workload: Workload) => void} */
export function rowsView() {
  const filter = /** @type {HTMLInputElement} */ (byId("filter"));
  const shorten = shortList("rows");
  let order = orderAmong([]);
  /** A run of typing, or of deleting, is one step for Back. */
  let lastEdit = { kind: "", address: "" };
  filter.addEventListener("input", () => {
    const before = setting("filter") ?? "";
    const kind = filter.value.startsWith(before) ? "type" : before.startsWith(filter.value) ? "delete" : "replace";
    const goesOn = kind === lastEdit.kind && location.hash === lastEdit.address;
    (goesOn ? amend : go)({ filter: filter.value || undefined });
    lastEdit = { kind: kind === "delete" ? kind : "type", address: location.hash };
  });
  byId("row-table").addEventListener("click", ({ target }) => {
    if (target instanceof HTMLButtonElement) {
      const id = target.value;
      const descending = id === order.id ? !order.descending : id !== "name";
      go({ sort: descending ? `-${id}` : id });
    }
  });

  const title = (/** @type {string} */ id, /** @type {string} */ text) =>
    withAttributes(
      el(id === "name" ? "th.text" : "th", withAttributes(el("button", text), { type: "button", value: id })),
      id === order.id ? { "aria-sort": order.descending ? "descending" : "ascending" } : {},
    );

  return (workload) => {
    const columns = columnsOf(workload);
    const words = setting("filter") ?? "";
    if (filter.value !== words) {
      filter.value = words;
    }
    order = orderAmong(columns);
    const value = columns.find((column) => column.id === order.id)?.value;
    const rows = matchingRows(workload, columns, words).sort(
      (a, b) =>
        (order.descending ? -1 : 1) *
        (value ? (value(a) ?? -1) - (value(b) ?? -1) : BY_NAME.compare(keyName(a), keyName(b))),
    );
    const lines = shorten(rows, ROWS_AT_FIRST).map((row) => lineOf(row, columns));
    const titles = [title("name", "family/function"), ...columns.map((column) => title(column.id, column.title))];
    show(byId("row-table"), el("thead", el("tr", titles)), el("tbody", lines));
    show(
      byId("no-row"),
      rows.length === 0 &&
        (words
          ? `No row matches "${words}". A figure must match whole, or round to one with a unit.`
          : "This workload has no rows."),
    );
    show(
      byId("rows-note"),
      rows.length < workload.summary.rows && `${count(rows.length)} of `,
      count(workload.summary.rows, "row"),
      workload.chips && `, summed over ${workload.chips.devices.length} chips; a mean is of one op on one chip`,
    );
  };
}
