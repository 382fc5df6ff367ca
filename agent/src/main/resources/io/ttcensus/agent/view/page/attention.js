// What needs attention, in the agent's order. Each item is a link to its subject.
import { linkWith } from "page/address.js";
import { anchor, byId, el, show } from "page/dom.js";
import { unbroken } from "page/units.js";

/** The section of a workload's view that tells more. The other kinds are told at its top. */
const SECTIONS = new Map([
  ["failed_ops", "replays"],
  ["slow_chip", "chips"],
  ["slow_step", "step"],
  ["late_tokens", "latency"],
  ["replays", "replays"],
  ["lever", "levers"],
]);

/** The settings that lead to it within its workload's view. @param {Attention} item */
export function subjectOf({ kind, step }) {
  return step === undefined ? { at: SECTIONS.get(kind) } : { at: undefined, zoom: undefined, scale: undefined, step };
}

/** @param {Attention} item @param {string} address */
export function attentionLine({ severity, title, workload, sentence }, address) {
  const words = el("span", workload !== undefined && el("b", workload), unbroken(sentence));
  return el(`li.${severity}`, anchor(address, el("span.badge", title), words));
}

/** @returns {(workload: Workload) => void} */
export function attentionView() {
  return ({ attention }) =>
    show(
      byId("pointers"),
      attention.filter(({ kind }) => SECTIONS.has(kind)).map((item) => attentionLine(item, linkWith(subjectOf(item)))),
    );
}
