import { dashboard, instanceVariable, variable, workloadVariable } from "./dashboard.js";
import { graph, heatmap, scatter, stat, table } from "./panels.js";
import { highest, ratio, scope } from "./queries.js";

const { matchers, series, sum, rate, total, steadySeconds, steadyDescriptors } = scope(
  "instance",
  "workload",
  "family",
);
const workloads = scope("instance", "workload");
const FAMILY = "workload, family";
const ROW = `${FAMILY}, clock, function, tiles`;
const mean = ratio(steadySeconds(ROW), steadyDescriptors(ROW));
const warmUp = series("warm_up_seconds_total");
const warmRate = (name) =>
  sum(
    ROW,
    `rate(${series(name)}[$__rate_interval]) unless (${warmUp} unless ${warmUp} == ${warmUp} offset $__rate_interval)`,
  );

// The fleet rules' arithmetic, over the chosen hosts alone.
const term = (name) => `sum by (${FAMILY}, clock) (instance:ttcensus_regression:delta5m${matchers(`term="${name}"`)})`;
const [n, x, xx, y, xy, noise] = ["n", "x", "xx", "y", "xy", "noise"].map(term);
const perTile = `(${xy} - ${x} * ${y} / ${n}) / (${xx} - ${x} ^ 2 / ${n} > ${noise})`;
const fixed = `(${y} - ${perTile} * ${x}) / ${n}`;
const POOLED =
  "The chosen hosts are fitted together over 5 minutes. This needs the fleet rules and has no verdict, so look at the " +
  "points first. A host is left out while it warms up or is noisy. A host's own fit is shown only while its verdict is good.";

const recent = (name, ...more) => series(name, 'window="recent"', ...more);
const trusted = (name) => highest(`${recent(name)} and ignoring (verdict) ${recent("fit_verdict", 'verdict="good"')}`);
const fitGraph = (title, meaning, pooled, name) =>
  graph(title, `${meaning} ${POOLED}`, "s", {
    "{{workload}}: {{family}}, hosts together ({{clock}} clock)": pooled,
    "{{workload}}: {{family}} on {{instance}}": trusted(name),
  });
const byHost = (name) => `max by (instance, ${FAMILY}) (${recent(name)})`;
const withVerdict = (name) =>
  `${byHost(name)} * on (instance, ${FAMILY}) group_right () max by (instance, ${FAMILY}, verdict) (${recent("fit_verdict")})`;

export const family = dashboard({
  uid: "ttcensus-family",
  title: "ttcensus: one family",
  description: "The widths, the fitted line and the replays of one family of descriptors.",
  variables: [
    instanceVariable,
    workloadVariable,
    variable("family", "Family", workloads.series("family_rearms_total"), { all: false }),
  ],
  lines: [
    [
      stat("Descriptors", "Clean, unbatched descriptors per second.", "ops", rate("regression_descriptors_total")),
      stat(
        "Share of clean time",
        "This family's share of the clean time of all families in the chosen workloads, for each clock.",
        "percentunit",
        ratio(rate("regression_seconds_total", "clock"), workloads.rate("regression_seconds_total", "clock")),
      ),
      stat("Re-arms", "In this family, since each host started.", "short", total("family_rearms_total")),
      ...[
        [
          "Failed",
          "Descriptors of this family that the runtime stopped retrying",
          total("family_failed_descriptors_total"),
        ],
        ["Dropped", "Valid samples of any family that were lost", workloads.total("dropped_samples_total")],
        ["Invalid", "Samples of any family that were rejected as invalid", workloads.total("invalid_samples_total")],
      ].map(([title, what, expr]) => stat(title, `${what}, since each host started.`, "short", expr, { alarm: true })),
    ],
    [
      scatter("Time against tiles", "Each row's clean mean in the dashboard's range, without warm-up.", mean),
      table("Rows", "Clean descriptors in the dashboard's range, without warm-up.", {
        "Clean time": ["s", steadySeconds(ROW)],
        Descriptors: ["short", steadyDescriptors(ROW)],
        Mean: ["s", mean],
      }),
    ],
    "The fitted line",
    [
      fitGraph(
        "Fixed cost",
        "The intercept of the line: the time saved by submitting one descriptor fewer for the same tiles.",
        fixed,
        "fit_fixed_seconds",
      ),
      fitGraph("Cost of a tile", "The slope of the line.", perTile, "fit_per_tile_seconds"),
    ],
    [
      table(
        "Verdicts",
        "Each host's recent fit. Rely only on a fit whose verdict is good. A family with a single width has no fit. " +
          "A noisy one describes stalls or a busy host: see the slow steps and the wait for a CPU in the decode overview.",
        {
          "Worst error": ["percentunit", withVerdict("fit_worst_error_ratio")],
          Widths: ["none", withVerdict("fit_widths")],
          Fixed: ["s", withVerdict("fit_fixed_seconds")],
          "Per tile": ["s", withVerdict("fit_per_tile_seconds")],
        },
      ),
    ],
    "Over time",
    [
      graph(
        "Clean mean by row",
        "A row is one shape, so a change here is a change of cost. A row has a gap where it warmed up. The 20 highest.",
        "s",
        {
          "{{workload}} ({{clock}}): {{family}}/{{function}}/{{tiles}}": highest(
            ratio(warmRate("descriptor_seconds_total"), warmRate("descriptors_total")),
          ),
        },
      ),
      heatmap(
        "Durations",
        "Clean descriptors a second, by how long they took on their own clocks.",
        rate("family_duration_seconds_bucket", "le"),
      ),
      graph(
        "Busy time by chip",
        "Clean time divided by wall time. A busier chip is not necessarily slower: it may have more work. The 20 highest.",
        "percentunit",
        {
          "{{instance}}: chip {{device}}": highest(rate("device_seconds_total", "instance, device")),
        },
      ),
    ],
    "Replays, failures and batches",
    [
      graph(
        "Time in recovery",
        "The whole bracket time of replayed descriptors, divided by wall time.",
        "percentunit",
        {
          "{{workload}} ({{clock}}): {{family}}/{{function}}/{{tiles}}": highest(rate("recovered_seconds_total", ROW)),
        },
      ),
      graph(
        "Time in failures",
        "The whole bracket time of descriptors that failed, divided by wall time.",
        "percentunit",
        {
          "{{workload}} ({{clock}}): {{family}}": rate("family_failed_seconds_total", `${FAMILY}, clock`),
        },
      ),
    ],
    [
      table(
        "What came before a replay",
        "Replays by the descriptor that ran just before, since each host started. " +
          "Clean descriptors may follow it just as often: the agent's page says whether order explains the replays.",
        {
          Replays: ["short", total("replays_after_total", `${ROW}, after`)],
        },
      ),
      table("Batches", "The mean time of a whole bracket at each batch depth, since each host started.", {
        Bracket: [
          "s",
          ratio(total("batched_seconds_total", `${ROW}, depth`), total("batched_brackets_total", `${ROW}, depth`)),
        ],
      }),
    ],
  ],
});
