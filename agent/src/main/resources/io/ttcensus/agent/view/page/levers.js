// What to fix, as the agent priced it.
import { byId, el, having, heading, show } from "./dom.js";
import { basis } from "./totals.js";
import { percent, time, unbroken } from "./units.js";

const INCOMPLETE = "Nothing can be priced, since the chips' times are incomplete.";
const UNPRICED =
  "Nothing can be priced: there is no good line with a fixed cost to merge away, " +
  "no replay with a clean mean to compare, and no imbalance.";

/** @param {Workload} workload */
export function showLevers(workload) {
  const token = workload.pace.tokenSeconds;
  const items = workload.levers.map((lever) => {
    const saving = lever.savingSecondsPerToken ?? lever.savingSeconds;
    const note = token === undefined ? basis(workload) : `${percent(saving / token)} of a token`;
    return el("li", el("div", el("strong", time(saving)), el("span.note", note)), el("p", unbroken(lever.advice)));
  });
  show(
    byId("levers"),
    heading("What to fix", "by saving; each is priced alone"),
    items.length > 0
      ? having(el("ol", items), { tabindex: "0", "aria-label": "Levers" })
      : el("p.note", workload.chips?.partial ? INCOMPLETE : UNPRICED),
  );
}
