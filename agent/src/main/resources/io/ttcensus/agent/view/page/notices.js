// What applies to every figure: the samples that were lost, the warnings and the source.

import { byId, el, withAttributes, show } from "page/dom.js";
import { count, duration, sum } from "page/units.js";

/** @param {string} label @param {number} value @param {string} meaning */
function counter(label, value, meaning) {
  return withAttributes(el(`li.${value > 0 ? "some" : ""}`, `${label} `, el("b", count(value))), { title: meaning });
}

/** @param {Workload | undefined} workload */
export function showLosses(workload) {
  const failed = workload?.totals.failedOps ?? 0;
  const untimed = workload?.totals.untimedOps ?? 0;
  show(
    byId("losses"),
    workload && [
      counter(
        "dropped",
        sum(Object.values(workload.dropped)),
        "Samples that were lost, or for which the probe had no space",
      ),
      counter("invalid", sum(Object.values(workload.invalid)), "Samples with an impossible time or width"),
      counter("re-arms", workload.totals.rearms, "Times that the card refused a descriptor"),
      failed > 0 && counter("failed", failed, "Descriptors that never completed"),
      untimed > 0 && counter("untimed", untimed, "Descriptors that ran, but whose time is not known"),
      workload.filtered > 0 && counter("filtered", workload.filtered, "Samples of families not in TTCENSUS_FAMILY"),
    ],
  );
}

/** @param {Report | Host} report @param {Workload | undefined} workload */
export function showWarnings(report, workload) {
  const cards = (report.cards ?? [])
    .filter((card) => card.trouble)
    .map((card) => `Card ${card.card} is ${card.trouble}.`);
  // A workload's own notices say so if it is simulated.
  const simulation = report.workloads.flatMap((each) => each.simulation ?? []).slice(0, 1);
  const warnings = [...cards, ...report.source.warnings, ...(workload?.notices ?? simulation)];
  show(
    byId("warnings"),
    warnings.map((warning) => el("li", warning)),
  );
}

/** @param {Report | Host} report @param {Workload | undefined} workload */
export function showSource({ source }, workload) {
  const recent = source.recentSeconds !== undefined && `last ${duration(source.recentSeconds)}`;
  const isBlank = workload?.steps === 0 && workload.families.length === 0;
  const words = isBlank
    ? `This workload recorded nothing in the ${recent}.`
    : `These figures cover only the ${recent}.`;
  show(byId("recent"), workload && (recent ? words : source.window));
  const facts = [
    source.kind === "agent"
      ? `An agent's ${recent || "totals since counting began"}`
      : source.name && `From the ${source.kind} ${source.name}`,
    workload && `${workload.clock} clock`,
    source.host,
    source.at,
  ];
  show(byId("off-card"), (source.notes ?? []).join(" "));
  show(byId("source"), facts.filter(Boolean).join(" · "));
}
