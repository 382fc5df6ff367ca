// Pieces of PromQL.

/** Queries over the series that a dashboard's variables select. Names are given without `ttcensus_`. */
export function scope(...variables) {
  const matchers = (...more) => `{${[...variables.map((name) => `${name}=~"$${name}"`), ...more].join(", ")}}`;
  const series = (name, ...more) => `ttcensus_${name}${matchers(...more)}`;
  // A host's workload has one clock at a time. A host that is gone keeps its last one.
  const info = 'ttcensus_workload_info{instance=~"$instance", workload=~"$workload"}';
  const clocks = `topk by (instance, workload) (1, ${info} or on (instance, workload) last_over_time(${info}[$__range]))`;
  const withClock = (expr) => `(${expr}) * on (instance, workload) group_left (clock) ${clocks}`;
  /** Hosts may time one workload by different clocks, so sum descriptors' times by `clock` too. */
  const sum = (by, expr) => (by ? `sum by (${by}) (${by.includes("clock") ? withClock(expr) : expr})` : `sum(${expr})`);
  const steady = (name, warmUp, offset = "") =>
    `(${series(name)}${offset} - ${series(warmUp)}${offset} or ${series(name)}${offset})`;
  const wasReset = `resets(${series("descriptors_total")}[$__range]) > 0`;
  // Not increase(), which would miss a new row's first call in one counter and see it in the other.
  const steadyGrowth = (...names) =>
    `${steady(...names)} - (${steady(...names, " offset $__range")} unless ${wasReset}) or ${steady(...names)}`;
  return {
    matchers,
    series,
    sum,
    withClock,
    rate: (name, by) => sum(by, `rate(${series(name)}[$__rate_interval])`),
    increase: (name, by) => sum(by, `increase(${series(name)}[$__range])`),
    total: (name, by) => sum(by, series(name)),
    /** Rows' clean time and descriptors in the dashboard's range, without warm-up. */
    steadySeconds: (by) => sum(by, steadyGrowth("descriptor_seconds_total", "warm_up_seconds_total")),
    steadyDescriptors: (by) => sum(by, steadyGrowth("descriptors_total", "warm_up_descriptors_total")),
  };
}

/** Gives no value, instead of NaN, when the divisor is zero. */
export const ratio = (above, below, matching = "") => `${above} / ${matching && `${matching} `}(${below} > 0)`;

/** Keeps a graph of a large fleet readable. */
export const highest = (expr) => `topk(20, ${expr})`;
export const lowest = (expr) => `bottomk(20, ${expr})`;
