// Why users waited: their inter-token latency by phase, over time and against throughput.
import { Curve } from "page/curve.js";
import { byId, el, show, sized } from "page/dom.js";
import { Trend } from "page/trend.js";
import { duration, moment, percent, unbroken } from "page/units.js";

const GAPS_SHOWN = 3;

/** @returns {(workload: Workload) => void} */
export function latencyView() {
  /** @type {Trend | undefined} */
  let trend;
  /** @type {Curve | undefined} */
  let curve;
  return ({ interTokenLatency: latency, now }) => {
    byId("latency").hidden = !latency;
    if (!latency) {
      return;
    }
    const phases = latency.phases.filter(({ seconds }) => seconds > 0);
    show(byId("latency-words"), unbroken(latency.sentence));
    show(
      byId("phase-bar"),
      phases.map(({ phase, seconds }) => sized(el(`i.phase-${phase}`), seconds / latency.seconds)),
    );
    show(
      byId("phases"),
      phases.map(({ phase, seconds }) =>
        el(`li.name.phase-${phase}`, `${phase} ${percent(seconds / latency.seconds)}`),
      ),
    );
    byId("over-time").hidden = !now?.latencyTrend;
    if (now?.latencyTrend) {
      show(byId("trend-note"), `the mean of each ${duration(now.latencyTrend.sliceSeconds)}, in UTC`);
      trend ??= new Trend(byId("trend"));
      trend.update(now.latencyTrend);
    }
    curve ??= new Curve(byId("curve"));
    curve.update(latency.byUsers);
    show(
      byId("gaps"),
      latency.longest
        .filter((gap) => gap.notable)
        .slice(0, GAPS_SHOWN)
        .map((gap) => el("li", unbroken(`${moment(gap.at)} UTC: ${gap.sentence}.`))),
    );
  };
}
