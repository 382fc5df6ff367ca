// The list of the history. An entry or a period opens as a report, and two entries as a comparison.
import { go, link, setting } from "page/address.js";
import { anchor, byId, el, show, table, withAttributes } from "page/dom.js";
import { entriesWanted } from "page/routes.js";
import { count, duration, moment, printable, time } from "page/units.js";

const FIELDS = ["name", "since", "until"];
const RUNNING = "running:";

/** @param {string} side an entry's id, or `RUNNING` and a workload's name @param {string} label */
function picker(side, label) {
  const box = withAttributes(el("input"), {
    type: "checkbox",
    value: side,
    "aria-label": printable(`Compare ${label}`),
  });
  return el("label", box);
}

/** @param {RunningEntry} entry */
function runningCells({ workload, build, began }) {
  return [
    el(
      "td.text",
      picker(RUNNING + workload, `${workload} as it runs`),
      anchor(link({ entry: "running", workload }), workload),
    ),
    el("td.text", moment(began).slice(0, -4)),
    el("td", el("span.badge.good", "running")),
    ...["", "", "", ""].map(() => el("td")),
    el("td.text", build),
    el("td"),
  ];
}

/** @param {Entry} entry */
function entryCells({ id, workload, build, began, ended, steps, tokens, seconds, slowSteps, endedInStep }) {
  return [
    el("td.text", picker(String(id), `entry ${id}`), anchor(link({ entry: String(id) }), workload)),
    el("td.text", moment(began).slice(0, -4)),
    el(
      "td",
      endedInStep && el("span.badge.caution", "ended in a step"),
      " ",
      duration((Date.parse(ended) - Date.parse(began)) / 1000),
    ),
    el("td", count(steps)),
    el("td", count(tokens)),
    el("td", seconds > 0 && time(seconds)),
    el("td", slowSteps > 0 && count(slowSteps)),
    el("td.text", build),
    el("td", String(id)),
  ];
}

function picked() {
  return [setting("first"), setting("second")].filter((side) => side !== undefined);
}

/** The older one is the baseline. Ids rise with time, and what still runs is the newest. @param {string[]} sides */
function comparisonOf(sides) {
  const [base, next] = sides.toSorted((a, b) => (Number(a) || Number.MAX_VALUE) - (Number(b) || Number.MAX_VALUE));
  return `compare?${new URLSearchParams({ base, new: next })}`;
}

/** @param {EntryList | undefined} list */
function showEntries(list) {
  const entries = list?.entries.slice(0, entriesWanted()) ?? [];
  const lines = [...(list?.running ?? []).map(runningCells), ...entries.map(entryCells)];
  const head = [
    ...["workload", "began, UTC"].map((title) => el("th.text", title)),
    ...["lasted", "steps", "tokens", "in steps", "slow"].map((title) => el("th", title)),
    el("th.text", "build"),
    el("th", "id"),
  ];
  const none = list?.reachesBackTo
    ? "No entry matches."
    : "The history is empty: a workload gets an entry when it ends, and on the hour.";
  show(byId("entries"), lines.length > 0 ? table("Entries", head, lines) : list && el("p", none));
  byId("entries")
    .querySelectorAll("input")
    .forEach((box) => (box.checked = picked().includes(box.value)));
  byId("older").hidden = entries.length === (list?.entries.length ?? 0);
  show(
    byId("history-note"),
    list?.reachesBackTo && `newest first, back to ${moment(list.reachesBackTo).slice(0, -4)} UTC`,
  );
}

/** @returns {(list: EntryList | undefined) => void} */
export function historyView() {
  const inputs = FIELDS.map((name) => /** @type {HTMLInputElement} */ (byId(`history-${name}`)));
  const selection = () => Object.fromEntries(FIELDS.map((name) => [name, setting(name)]));
  let shown = "";
  byId("selection").addEventListener("submit", (event) => {
    event.preventDefault();
    go({
      limit: undefined,
      ...Object.fromEntries(FIELDS.map((name, at) => [name, inputs[at].value.trim() || undefined])),
    });
  });
  byId("entries").addEventListener("change", ({ target }) => {
    if (target instanceof HTMLInputElement) {
      const others = picked().filter((side) => side !== target.value);
      const [first, second] = (target.checked ? [...others, target.value] : others).slice(-2);
      go({ first, second });
    }
  });
  byId("older").addEventListener("click", () => go({ limit: String(2 * entriesWanted()) }));

  return (list) => {
    // What is being typed stays, unless the address has changed.
    if (shown !== link(selection())) {
      shown = link(selection());
      inputs.forEach((input, at) => (input.value = setting(FIELDS[at]) ?? ""));
    }
    showEntries(list);
    const sides = picked();
    show(
      byId("history-actions"),
      sides.length === 2
        ? withAttributes(anchor(comparisonOf(sides), "Compare the two"), { id: "compare", class: "tool" })
        : el("span.note", sides.length === 1 ? "Tick another to compare them." : "Tick two entries to compare them."),
      (setting("since") ?? setting("until") ?? setting("name")) !== undefined &&
        withAttributes(anchor(link({ entry: "period", ...selection() }), "Report of all these"), {
          id: "period",
          class: "tool",
        }),
    );
  };
}
