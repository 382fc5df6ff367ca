// The few large figures at the top.
import { byId, el, having, show, sized } from "page/dom.js";
import { count, ifKnown, number, percent, time, basis, shownSeconds } from "page/units.js";

export const RATES_KEPT = 60;

/** @param {Workload} workload @param {number[]} rates tokens a second at each poll, oldest first */
export function showHeadlines(workload, rates) {
  const paced = workload.pace.tokensPerSecond !== undefined;
  show(
    byId("headlines"),
    paced ? [speed(workload, rates), tokenTime(workload)] : [],
    workload.totals.ops === 0 && workload.totals.untimedOps ? untimed(workload) : cleanTime(workload),
    paced ? [] : [concentration(workload), explained(workload)],
    recovery(workload),
  );
}

/** @param {string} name @param {string} label @param {string} figure @param {string} note @param {HTMLElement} [extra] */
function headline(name, label, figure, note, extra) {
  return el(`div.${name}`, el("dt", label), el("dd.figure", figure, extra), el("dd.note", note));
}

/** @param {Workload} workload @param {number[]} rates */
function speed(workload, rates) {
  const mean = ifKnown(workload.pace.throughputTokensPerSecond ?? workload.pace.tokensPerSecond, number);
  const rate = rates.at(-1);
  if (rate === undefined) {
    return headline("speed", "Tokens a second, mean", mean, `over ${count(workload.tokens, "token")}`);
  }
  const highest = Math.max(...rates);
  const bars = rates.map((each) => sized(el("i"), each / highest));
  const spark = having(el("span.spark", bars), { title: `The last ${RATES_KEPT} polls`, "aria-hidden": "true" });
  return workload.now?.state === "idle"
    ? headline("speed", "Tokens a second, now", "Idle", `${mean} while it ran`, spark)
    : headline("speed", "Tokens a second, now", rate > 0 ? number(rate) : "-", `${mean} since the start`, spark);
}

/** @param {Workload} workload */
function tokenTime({ pace }) {
  const steps = `step p50 ${ifKnown(pace.stepP50Seconds, time)} · p99 ${ifKnown(pace.stepP99Seconds, time)}`;
  return pace.userTokensPerSecond !== undefined && pace.userTokensPerSecond !== pace.tokensPerSecond
    ? headline("token", "Tokens a second for one user", number(pace.userTokensPerSecond), steps)
    : headline("token", "Mean time a token", ifKnown(pace.tokenSeconds, time), steps);
}

/** @param {Workload} workload */
function untimed({ pace, totals }) {
  const note = `${count(totals.untimedOps ?? 0, "op")} ran untimed`;
  return headline("clean", "Least time a step could take", ifKnown(pace.limitStepSeconds, time), note);
}

/** @param {Workload} workload */
function onChip({ chips }) {
  return chips ? `, on chip ${chips.slowestDevice}` : "";
}

/** @param {Workload} workload */
function cleanTime(workload) {
  const ops = workload.breakdown.opsPerToken ?? workload.breakdown.ops;
  const label = `Clean time ${basis(workload)}${onChip(workload)}`;
  return headline(
    "clean",
    label,
    time(shownSeconds(workload.breakdown.clean)),
    `${number(ops)} descriptor${ops === 1 ? "" : "s"}`,
  );
}

/** @param {Workload} workload */
function concentration({ summary }) {
  const rows = summary.cutoffs.find((cutoff) => cutoff.percent === 90)?.rows;
  const figure = ifKnown(rows, (known) => count(known, "row"));
  return headline("hot", "90% of the time is in", figure, `of ${count(summary.rows)}`);
}

/** @param {Workload} workload */
function explained({ goodShare }) {
  const note = `of clean time; ${ifKnown(goodShare.byFunction, percent)} by function`;
  return headline("explained", "Under a good line", ifKnown(goodShare.byFamily, percent), note);
}

/** @param {Workload} workload */
function recovery(workload) {
  const replays = workload.totals.recoveredOps;
  const label = `Recovery ${basis(workload)}${onChip(workload)}`;
  const part = workload.breakdown.parts.find((each) => each.kind === "recovery");
  const seconds = time(part ? shownSeconds(part) : 0);
  const note = `${count(replays, "replay")} so far${workload.chips ? ", on all chips" : ""}`;
  return replays > 0
    ? headline("recovered", label, seconds, note)
    : headline("recovered", "Recovery", "None", "no replay was recorded");
}
