// How the work fell on each chip, when there are several.
import { byId, el, heading, show, sized } from "./dom.js";
import { basis, perToken } from "./totals.js";
import { keyName, time } from "./units.js";

/** @param {Workload} workload */
export function showChips(workload) {
  const chips = workload.chips;
  byId("chips").hidden = !chips;
  if (!chips) {
    return;
  }
  const each = (/** @type {number} */ seconds) => time(perToken(workload, seconds));
  const lines = chips.devices.map((chip) =>
    el(
      `li.${chip.slow ? "recovering" : chip.device === chips.slowestDevice ? "colour0" : "rest"}`,
      el("span.name", `chip ${chip.device}`),
      el("span.track", sized(el("i"), chip.seconds / chips.slowestSeconds)),
      el("span.time", each(chip.seconds)),
      el("span.share", chip.slow && "slow"),
    ),
  );
  const rows = chips.differences.map((row) => `${keyName(row)} (+${each(row.extraSeconds)})`);
  show(
    byId("chips"),
    heading(
      "Chips",
      `they work side by side, so nothing waits for their sum, ${each(chips.sumSeconds)} ${basis(workload)}`,
    ),
    el("ul.parts", lines),
    chips.partial && el("p.caution", "Over 1% of the samples reached no row, so these times are incomplete."),
    el("p", slowChips(chips), rows.length > 0 && ` The difference lies in ${rows.join(", ")}.`),
  );
}

/** @param {Chips} chips */
function slowChips({ devices, uneven }) {
  const slow = devices.filter((chip) => chip.slow).map((chip) => `chip ${chip.device}`);
  if (slow.length > 0) {
    return `Slow across its compute rows: ${slow.join(", ")}.`;
  }
  return devices.some((chip) => chip.slowdown !== undefined)
    ? `No chip is slow${uneven ? ": this is imbalance" : ""}.`
    : "The chips share too few compute rows to tell whether one is slow.";
}
