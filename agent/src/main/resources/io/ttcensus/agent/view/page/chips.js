// Each chip's time, when there are several.
import { byId, el, heading, slowStepNote, show, sized } from "page/dom.js";
import { basis, shownSeconds, time, unbroken } from "page/units.js";

/** @param {Workload} workload */
export function showChips(workload) {
  const chips = workload.chips;
  byId("chips").hidden = !chips;
  if (!chips) {
    return;
  }

  const lines = chips.devices.map((chip) =>
    el(
      `li.${chip.slow ? "recovery" : chip.longer || chip.device === chips.slowestDevice ? "colour0" : "rest"}`,
      el("span.name", `chip ${chip.device}`),
      el("span.track", sized(el("i"), chip.seconds / chips.slowestSeconds)),
      el("span.time", time(shownSeconds(chip))),
      el("span.share", chip.slow && "slow"),
      chip.device === chips.slowestDevice && slowStepNote(workload.breakdown.meanNote),
    ),
  );
  show(
    byId("chips"),
    heading(
      "Chips",
      `each chip's time ${basis(workload)}; they work in parallel, so a step waits only for the slowest`,
    ),
    el(`p.${chips.partial ? "caution" : ""}`, unbroken(chips.sentences.join(" "))),
    el("ul.parts", lines),
  );
}
