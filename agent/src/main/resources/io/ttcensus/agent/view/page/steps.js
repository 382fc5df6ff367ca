// Single steps: the strip of their times, the slow ones with their culprits, and the rows that grow.
import { linkWith, setting, visit } from "page/address.js";
import { colourOf } from "page/colours.js";
import { byId, el, withAttributes, show } from "page/dom.js";
import { shortList } from "page/more.js";
import { Strip } from "page/strip.js";
import { unbroken } from "page/units.js";

const AT_FIRST = 3;

/** @param {string} step its id, or "typical" */
function open(step) {
  visit(linkWith({ at: undefined, zoom: undefined, scale: undefined, step }));
}

/** @param {string} id @param {string} words @param {string} style */
function opener(id, words, style) {
  const button = withAttributes(el(`button.${style}`, unbroken(words)), { type: "button", value: id });
  return el("li", withAttributes(button, { "aria-current": String(id === setting("step")) }));
}

/** @returns {(workload: Workload) => void} */
export function stepsView() {
  const strip = new Strip(byId("strip"), open);
  const shortenSteps = shortList("steps", "slow steps");
  const shortenGrowth = shortList("growing", "rows");
  byId("step-list").addEventListener(
    "click",
    ({ target }) => target instanceof HTMLButtonElement && open(target.value),
  );

  return ({ name, stepLog, slowSteps, slowStepsSummary, growth, chips }) => {
    byId("steps").hidden = !stepLog || stepLog.steps.length + stepLog.timings.length === 0;
    if (stepLog) {
      strip.update(name, stepLog, setting("step"));
    }
    show(byId("steps-note"), slowStepsSummary, slowSteps.length > 0 && ". Choose one for its timeline.");
    show(
      byId("step-list"),
      shortenSteps(slowSteps, AT_FIRST).map((step) => opener(step.id, step.sentence, "slow")),
      stepLog?.steps.some((step) => !step.culprit) && opener("typical", "A typical step", "usual"),
    );

    byId("growth").hidden = growth.length === 0;
    show(byId("growth-note"), "as the sequence goes on", chips && "; each time is that of the row's busiest chip");
    show(
      byId("growth-list"),
      shortenGrowth(growth, AT_FIRST).map((row) => el(`li.name.${colourOf(row.family)}`, unbroken(row.sentence))),
    );
  };
}
