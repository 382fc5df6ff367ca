// The table of rows, sorted and filtered.
import { colourOf } from "page/colours.js";
import { byId, el, having, shortList, show } from "page/dom.js";
import { count, ifKnown, keyName, number, percent, printable, time } from "page/units.js";

const ROWS_AT_FIRST = 20;
const COSTLIEST_FIRST = { id: "time", descending: true };
const BY_NAME = new Intl.Collator("en", { numeric: true });

/** @typedef {Row & Key} KeyedRow */
/** @typedef {{ id: string, title: string, value: (row: KeyedRow) => number | undefined, format: (value: number) => string }} Column */

/** @param {number} value */
function unlessZero(value) {
  return value === 0 ? "" : count(value);
}

/** @type {Column[]} */
const MISHAPS = [
  { id: "replays", title: "replays", value: (row) => row.recoveredOps, format: unlessZero },
  { id: "rearms", title: "re-arms", value: (row) => row.rearms, format: unlessZero },
  { id: "failed", title: "failed", value: (row) => row.failedOps, format: unlessZero },
];

/** @param {Workload} workload @returns {Column[]} */
function columnsOf(workload) {
  const each = workload.tokens > 0 ? " a token" : "";
  return [
    { id: "tiles", title: "tiles", value: (row) => row.tiles, format: count },
    { id: "mean", title: "mean", value: (row) => row.meanSeconds, format: time },
    { id: "ops", title: `ops${each}`, value: (row) => (row.perToken ?? row).ops, format: number },
    { id: "time", title: `time${each}`, value: (row) => (row.perToken ?? row).seconds, format: time },
    { id: "share", title: "of clean time", value: (row) => row.share, format: percent },
    ...(workload.totals.recoveredOps + workload.totals.failedOps > 0 ? MISHAPS : []),
  ];
}

/** The rows whose names have every word of the filter. @param {Workload} workload @param {string} filter */
function matchingRows(workload, filter) {
  const words = filter.toLowerCase().split(/\s+/);
  return workload.families
    .flatMap((family) => family.rows.map((row) => ({ ...row, family: family.family })))
    .filter((row) => words.every((word) => printable(keyName(row)).toLowerCase().includes(word)));
}

/** @param {() => void} redraw @returns {(workload: Workload) => void} */
export function rowsView(redraw) {
  const filter = /** @type {HTMLInputElement} */ (byId("filter"));
  const shorten = shortList(byId("all-rows"), ROWS_AT_FIRST, "rows", redraw);
  let order = COSTLIEST_FIRST;
  filter.addEventListener("input", redraw);
  byId("row-table").addEventListener("click", ({ target }) => {
    if (target instanceof HTMLButtonElement) {
      const id = target.value;
      order = { id, descending: id === order.id ? !order.descending : id !== "name" };
      redraw();
    }
  });

  const title = (/** @type {string} */ id, /** @type {string} */ text) =>
    having(
      el(id === "name" ? "th.text" : "th", having(el("button", text), { type: "button", value: id })),
      id === order.id ? { "aria-sort": order.descending ? "descending" : "ascending" } : {},
    );

  return (workload) => {
    const columns = columnsOf(workload);
    if (order.id !== "name" && !columns.some((column) => column.id === order.id)) {
      order = COSTLIEST_FIRST;
    }
    const value = columns.find((column) => column.id === order.id)?.value;
    const rows = matchingRows(workload, filter.value).sort(
      (a, b) =>
        (order.descending ? -1 : 1) *
        (value ? (value(a) ?? -1) - (value(b) ?? -1) : BY_NAME.compare(keyName(a), keyName(b))),
    );
    const lines = shorten(rows).map((row) =>
      el(
        `tr.${colourOf(row.family)}`,
        el("td.text.name", row.family, el("span.note", `/${row.function}`)),
        columns.map((column) => el("td", ifKnown(column.value(row), column.format))),
      ),
    );
    const titles = [title("name", "family/function"), ...columns.map((column) => title(column.id, column.title))];
    show(byId("row-table"), el("thead", el("tr", titles)), el("tbody", lines));
    show(
      byId("rows-note"),
      rows.length < workload.summary.rows && `${count(rows.length)} of `,
      count(workload.summary.rows, "row"),
      workload.chips && `, summed over ${workload.chips.devices.length} chips`,
    );
  };
}
