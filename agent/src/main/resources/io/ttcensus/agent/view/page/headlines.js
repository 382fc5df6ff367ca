// The few large figures at the top.
import { byId, el, withAttributes, slowStepNote, show, sized } from "page/dom.js";
import { RATES_KEPT } from "page/feed.js";
import { count, duration, ifKnown, number, overChips, percent, time, basis, shownSeconds, sum } from "page/units.js";

/** @typedef {import("page/dom.js").Child} Child */

/** @param {Workload} workload @param {number[]} rates tokens a second at each poll, oldest first @param {Source} source */
export function showHeadlines(workload, rates, { recentSeconds, window }) {
  const span =
    recentSeconds === undefined
      ? window
        ? "in this window"
        : "since the start"
      : `in the last ${duration(recentSeconds)}`;
  const paced = workload.pace.tokensPerSecond !== undefined;
  show(
    byId("headlines"),
    paced ? [speed(workload, rates, span), tokenTime(workload)] : [],
    workload.totals.ops === 0 && workload.totals.untimedOps ? untimed(workload) : cleanTime(workload),
    paced ? [] : [concentration(workload), explained(workload)],
    recovery(workload, span),
  );
}

/** @param {string} name @param {string} label @param {Child | Child[]} figure @param {...Child} notes */
function headline(name, label, figure, ...notes) {
  return el(`div.${name}`, el("dt", label), el("dd.figure", figure), el("dd.note", notes));
}

/** @param {Workload} workload @param {number[]} rates @param {string} span */
function speed({ pace, tokens, now }, rates, span) {
  const mean = ifKnown(pace.throughputTokensPerSecond ?? pace.tokensPerSecond, number);
  const rate = rates.at(-1);
  if (rate === undefined) {
    return headline("speed", "Tokens a second, mean", mean, `over ${count(tokens, "token")}`, rateNote(pace));
  }
  const highest = Math.max(...rates);
  const bars = rates.map((each) => sized(el("i"), each / highest));
  const spark = withAttributes(el("span.spark", bars), {
    title: `The last ${RATES_KEPT} polls`,
    "aria-hidden": "true",
  });
  const halted = { running: undefined, idle: "Idle", hung: "Hung" }[now?.state ?? "running"];
  const figure = halted ?? (rate > 0 ? number(rate) : "-");
  return headline(
    "speed",
    "Tokens a second, now",
    [figure, spark],
    `${mean} ${halted ? "while it ran" : span}`,
    rateNote(pace),
  );
}

/** The note next to a rate that slow steps have lowered. @param {Workload["pace"]} pace */
function rateNote({ meanNote }) {
  return slowStepNote(meanNote && `of its time, ${meanNote}`);
}

/** @param {Workload} workload */
function tokenTime({ pace }) {
  const steps = `step p50 ${ifKnown(pace.stepP50Seconds, time)} · p99 ${ifKnown(pace.stepP99Seconds, time)}`;
  return pace.userTokensPerSecond !== undefined && pace.userTokensPerSecond !== pace.tokensPerSecond
    ? headline("token", "Tokens a second for one user", number(pace.userTokensPerSecond), steps, rateNote(pace))
    : headline("token", "Mean time a token", ifKnown(pace.tokenSeconds, time), steps, slowStepNote(pace.meanNote));
}

/** @param {Workload} workload */
function untimed({ pace, totals, chips }) {
  const note = `${count(totals.untimedOps ?? 0, "op")} ran untimed${chips ? ", over all chips" : ""}`;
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
    slowStepNote(workload.breakdown.meanNote),
  );
}

/** @param {Workload} workload */
function concentration(workload) {
  const { summary } = workload;
  const rows = summary.cutoffs.find((cutoff) => cutoff.percent === 90)?.rows;
  const figure = ifKnown(rows, (known) => count(known, "row"));
  return headline("hot", "90% of the time is in", figure, `of ${count(summary.rows)}${overChips(workload)}`);
}

/** @param {Workload} workload */
function explained(workload) {
  const { goodShare } = workload;
  const split = ifKnown(
    goodShare.bySplit,
    (share) => `, ${percent(share)} split by ${workload.split?.columns.join(", ")}`,
    "",
  );
  const note = `of clean time${overChips(workload)}; ${ifKnown(goodShare.byFunction, percent)} by function${split}`;
  return headline("explained", "Explained by a good fit", ifKnown(goodShare.byFamily, percent), note);
}

/** The time of the descriptors that were replayed or failed. @param {Workload} workload @param {string} span */
function recovery(workload, span) {
  const kinds = [
    { kind: "recovery", title: "recovery", ops: workload.totals.recoveredOps, noun: "replay" },
    { kind: "failed", title: "failed time", ops: workload.totals.failedOps, noun: "failure" },
  ].filter(({ ops }) => ops > 0);
  if (kinds.length === 0) {
    return headline("recovered", "Recovery", "None", "no replay was recorded");
  }
  const titles = kinds.map(({ title }) => title).join(" and ");
  const counts = kinds.map(({ ops, noun }) => count(ops, noun)).join(" and ");
  const parts = workload.breakdown.parts.filter((part) => kinds.some(({ kind }) => kind === part.kind));
  return headline(
    "recovered",
    `${titles[0].toUpperCase()}${titles.slice(1)} ${basis(workload)}${onChip(workload)}`,
    time(sum(parts.map(shownSeconds))),
    `${counts} ${span}${overChips(workload)}`,
  );
}
