// Pieces of PromQL.

/** Queries over the series that a dashboard's variables select. Names are given without `ttcensus_`. */
export function scope(...variables) {
  const matchers = (...more) => `{${[...variables.map((name) => `${name}=~"$${name}"`), ...more].join(", ")}}`;
  const series = (name, ...more) => `ttcensus_${name}${matchers(...more)}`;
  const sum = (by, expr) => (by ? `sum by (${by}) (${expr})` : `sum(${expr})`);
  return {
    matchers,
    series,
    rate: (name, by) => sum(by, `rate(${series(name)}[$__rate_interval])`),
    increase: (name, by) => sum(by, `increase(${series(name)}[$__range])`),
    total: (name, by) => sum(by, series(name)),
  };
}

/** Gives no value, instead of NaN, when the divisor is zero. */
export const ratio = (above, below, matching = "") => `${above} / ${matching && `${matching} `}(${below} > 0)`;

/** Keeps a graph of a large fleet readable. */
export const highest = (expr) => `topk(20, ${expr})`;
export const lowest = (expr) => `bottomk(20, ${expr})`;
