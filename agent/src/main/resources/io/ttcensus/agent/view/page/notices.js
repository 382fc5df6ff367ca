// What stands beside every figure: the samples that were lost, the warnings and the source.
import { troubleOf } from "./cards.js";
import { byId, el, having, show } from "./dom.js";
import { sum, total } from "./totals.js";
import { count } from "./units.js";

/** @param {string} label @param {number} value @param {string} meaning */
function counter(label, value, meaning) {
  return having(el(`li.${value > 0 ? "some" : ""}`, `${label} `, el("b", count(value))), { title: meaning });
}

/** @param {Record<string, number>} reasons */
function lost(reasons) {
  return sum(Object.values(reasons), (value) => value);
}

/** @param {Workload | undefined} workload */
export function showLosses(workload) {
  const failed = workload ? total(workload, "failedOps") : 0;
  show(
    byId("losses"),
    workload && [
      counter("dropped", lost(workload.dropped), "Samples that were lost, or found the table full"),
      counter("invalid", lost(workload.invalid), "Samples with an impossible time or width"),
      counter("re-arms", total(workload, "rearms"), "Times that the card refused a descriptor"),
      failed > 0 && counter("failed", failed, "Descriptors that were given up on"),
      workload.filtered > 0 && counter("filtered", workload.filtered, "Samples of families not in TTCENSUS_FAMILY"),
    ],
  );
}

/** @param {Report} report @param {Workload | undefined} workload */
export function showWarnings(report, workload) {
  const cards = (report.cards ?? []).filter(troubleOf).map((card) => `Card ${card.card} is ${troubleOf(card)}.`);
  const warnings = [...cards, ...report.source.warnings, ...(workload ? warningsOf(workload) : [])];
  show(
    byId("warnings"),
    warnings.map((warning) => el("li", warning)),
  );
}

/** @param {Workload} workload */
function warningsOf(workload) {
  const losses = Object.entries({ Dropped: workload.dropped, Invalid: workload.invalid })
    .filter(([, reasons]) => lost(reasons) > 0)
    .map(([kind, reasons]) => {
      const found = Object.entries(reasons).filter(([, value]) => value > 0);
      return `${kind} samples are in no figure here: ${found.map(([reason, value]) => `${reason} ${count(value)}`).join(", ")}.`;
    });
  const unmatched = Object.entries({
    PN_TT_ONCARD_BATCH_FAMILY: workload.unmatchedBatchFamilies,
    TTCENSUS_FAMILY: workload.unmatchedRecordedFamilies,
  }).flatMap(([variable, names]) =>
    names.map(({ name, cause }) => `"${name}" in ${variable} matches no family: ${cause}.`),
  );
  return [...losses, ...unmatched];
}

/** @param {Report} report @param {Workload | undefined} workload */
export function showSource({ source }, workload) {
  const facts = [
    source.kind === "agent"
      ? "An agent's totals since counting began"
      : source.name && `From the ${source.kind} ${source.name}`,
    workload && `${workload.clock} clock`,
    source.skippedHostOps > 0 && `${count(source.skippedHostOps, "host op")} skipped`,
    source.host,
    source.at,
  ];
  show(byId("source"), facts.filter(Boolean).join(" · "));
}
