import { dashboard, instanceVariable, workloadVariable } from "./dashboard.js";
import { graph, stat, table } from "./panels.js";
import { highest, ratio, scope } from "./queries.js";

const { series, rate, increase, total } = scope("instance", "workload");
const perToken = (expr) => ratio(expr, rate("tokens_total", "workload"), "on (workload) group_left ()");
const outside = ratio(rate("step_outside_seconds_total", "workload"), rate("step_examined_seconds_total", "workload"));
const CHIP = "{{instance}}: chip {{device}}";
const BY_CHIP = "instance, workload, device";
const dramUse = ratio(
  rate("dram_bytes_total", BY_CHIP),
  `max by (${BY_CHIP}) (${series("dram_limit_bytes_per_second")})`,
);
const causes = (by) => `sum by (${by}) (${series("cause_seconds", 'window="recent"')})`;
const FROM_SHAPES =
  "It is worked out from the ops' shapes, not measured, and leaves out ops that were not described. " +
  "A chip of an unknown kind has no line. The 20 highest.";
// increase() would miss the value that a series is born with, and take a restart without state for new steps.
const slowSteps = series("slow_steps_total");
const newSlowSteps = `clamp_min(${slowSteps} - last_over_time(${slowSteps}[1h] offset 5m), 0) or ${slowSteps}`;
const ROW = "workload, family, function, tiles";
const SINCE_BOOT = "A total since each host started, so that a short run between two scrapes is not missed.";

export const decode = dashboard({
  uid: "ttcensus-decode",
  title: "ttcensus: decode overview",
  description: "Where a token's time goes, and what would win some back.",
  variables: [instanceVariable, workloadVariable],
  lines: [
    [
      stat("Tokens a second", "Over all the chosen workloads and hosts.", "short", rate("tokens_total")),
      stat("Processes", "Running processes, counted once for each workload.", "short", total("workload_processes")),
      stat(
        "Oldest in flight",
        "The age of the oldest descriptor or step that has not ended. Many seconds mean a hang.",
        "s",
        `max(max(${series("inflight_oldest_seconds")}) > max(${series("step_inflight_seconds")}) or max(${series("step_inflight_seconds")}) or max(${series("inflight_oldest_seconds")}))`,
      ),
      stat("Re-arms", `Refusals by a card. ${SINCE_BOOT}`, "short", total("family_rearms_total")),
      stat("Dropped", `Sound samples that are in no figure. ${SINCE_BOOT}`, "short", total("dropped_samples_total"), {
        alarm: true,
      }),
      stat("Invalid", `Samples refused as wrong. ${SINCE_BOOT}`, "short", total("invalid_samples_total"), {
        alarm: true,
      }),
    ],
    [
      graph(
        "A token's time",
        "Clean time by family, with batches, recovery and time outside descriptors apart. Chips that work at once are " +
          "added together, so the stack can exceed the wall clock. Choose one workload to read its height.",
        "s",
        {
          "{{workload}}: {{family}}": perToken(rate("regression_seconds_total", "workload, family")),
          "{{workload}}: (batches)": perToken(rate("batched_seconds_total", "workload")),
          "{{workload}}: (recovery)": perToken(rate("family_recovered_seconds_total", "workload")),
          "{{workload}}: (outside descriptors)": perToken(`${outside} * ${rate("step_seconds_total", "workload")}`),
        },
        { stacked: true },
      ),
      table("Levers", "What each change would save of a token's time lately, averaged over hosts. Savings overlap.", {
        "Saving a token": [
          "s",
          `avg by (workload, lever, target) (${series("lever_saving_seconds", 'window="recent"')})`,
        ],
      }),
    ],
    [
      graph("Tokens a second, by workload", "Summed over hosts.", "short", {
        "{{workload}}": rate("tokens_total", "workload"),
      }),
      graph(
        "Step time",
        "Percentiles of recent steps. They cannot be added, so each is that of the slowest host.",
        "s",
        {
          "{{workload}} p{{percentile}}": `max by (workload, percentile) (${series("step_duration_seconds", 'window="recent"')})`,
        },
      ),
      graph("Outside descriptors", "The share of a step's time that no descriptor covers.", "percentunit", {
        "{{workload}}": outside,
      }),
    ],
    [
      table("Costliest rows", "The 50 rows with the most clean time in the dashboard's range.", {
        "Clean time": ["s", `topk(50, ${increase("descriptor_seconds_total", ROW)} > 0)`],
        Mean: [
          "s",
          ratio(`topk(50, ${increase("descriptor_seconds_total", ROW)} > 0)`, increase("descriptors_total", ROW)),
        ],
      }),
    ],
    [
      graph("Throughput", "Tokens of all processes, over the recent time in which any was decoding.", "short", {
        "{{workload}}": `sum by (workload) (${series("throughput_tokens_per_second", 'window="recent"')})`,
      }),
      graph("Steps a second", "One user's pace while decoding, on the slowest host.", "short", {
        "{{workload}}": `min by (workload) (${series("steps_per_second", 'window="recent"')})`,
      }),
    ],
    "Limits and causes",
    [
      graph(
        "Causes",
        "Why recent clean time was spent, as shares of it. Causes are worked out from the ops' shapes: ops that were " +
          "not described are unexplained, and a workload with no described op is left out. Choose one workload.",
        "percentunit",
        {
          "{{workload}}: {{cause}}": ratio(
            causes("workload, cause"),
            causes("workload"),
            "on (workload) group_left ()",
          ),
        },
        { stacked: true },
      ),
      graph(
        "DRAM bandwidth in use",
        `The bytes that ops move, over what the chip could move in the same wall time. ${FROM_SHAPES}`,
        "percentunit",
        { [CHIP]: highest(`sum by (instance, device) (${dramUse})`) },
      ),
      graph(
        "Math in use",
        `Matmuls and convolutions, over what all the chip's cores could do in the same wall time. ${FROM_SHAPES}`,
        "percentunit",
        { [CHIP]: highest(rate("math_limit_seconds_total", "instance, device")) },
      ),
    ],
    "Trouble",
    [
      graph(
        "Slow steps",
        "Those of the five minutes before each point, by their culprit's family. The agent's page has their timelines.",
        "short",
        {
          "{{workload}}: {{family}}": `sum by (workload, family) (${newSlowSteps}) > 0`,
        },
        { stacked: true },
      ),
      table(
        "Culprits of slow steps",
        `The host is where to open the page, or to run "ttcensus report". ${SINCE_BOOT}`,
        {
          "Slow steps": ["short", `${total("slow_steps_total", "instance, workload, family")} > 0`],
        },
      ),
    ],
    [
      graph("Re-arms and failures", "A failure is a descriptor that was given up on.", "ops", {
        "{{workload}}: {{family}} re-arms": `${rate("family_rearms_total", "workload, family")} > 0`,
        "{{workload}}: failures": rate("family_failed_descriptors_total", "workload"),
      }),
      graph(
        "Chips against their peers",
        "A chip's recent time over its peers' for the same rows. The 20 highest.",
        "none",
        {
          "{{instance}} {{workload}}: chip {{device}}": highest(series("device_slowdown_ratio", 'window="recent"')),
        },
      ),
      table("Samples in no row", `Dropped and invalid samples by reason. ${SINCE_BOOT}`, {
        Samples: [
          "short",
          `${total("dropped_samples_total", "workload, reason")} > 0 or ${total("invalid_samples_total", "workload, reason")} > 0`,
        ],
      }),
    ],
  ],
});
