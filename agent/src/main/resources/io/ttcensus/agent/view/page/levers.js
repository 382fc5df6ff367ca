// What to fix, as the agent priced it.
import { byId, el, having, heading, show } from "page/dom.js";
import { percent, time, unbroken, basis } from "page/units.js";

/** @param {Workload} workload */
export function showLevers(workload) {
  const items = workload.levers.map((lever) => {
    const saving = lever.savingSecondsPerToken ?? lever.savingSeconds;
    const note = lever.shareOfToken === undefined ? basis(workload) : `${percent(lever.shareOfToken)} of a token`;
    return el("li", el("div", el("strong", time(saving)), el("span.note", note)), el("p", unbroken(lever.advice)));
  });
  show(
    byId("levers"),
    heading("What to fix", "by saving; each is priced alone"),
    items.length > 0
      ? having(el("ol", items), { tabindex: "0", "aria-label": "Levers" })
      : el("p.note", workload.whyNoLever),
  );
}
