import { dashboard, instanceVariable, workloadVariable } from "./dashboard.js";
import { graph, stat, table } from "./panels.js";
import { highest, ratio, scope } from "./queries.js";

const { series, sum, withClock, rate, increase, total, steadySeconds, steadyDescriptors } = scope(
  "instance",
  "workload",
);
const parts = series("token_part_seconds", 'window="recent"');
const TIMED = "workload, clock";
const hostsWithParts = `count by (${TIMED}) (count by (${TIMED}, instance) (${withClock(parts)}))`;
const outside = ratio(rate("step_outside_seconds_total", TIMED), rate("step_examined_seconds_total", TIMED));
const notWaiting = `clamp_min(1 - ${ratio(rate("step_wait_seconds_total", TIMED), rate("step_seconds_total", TIMED))}, 0)`;
const DECODE_ONLY = 'workload!~".*-(prefill|other)(@.*)?"';
const decodeTokens = (by) => `sum by (${by}) (rate(${series("tokens_total", DECODE_ONLY)}[$__rate_interval]))`;
const REPLICA = "instance, workload";
const latency = (quantile) =>
  `histogram_quantile(${quantile}, ${rate("inter_token_latency_seconds_bucket", `${REPLICA}, le`)}) > 0`;
const waited = (by) => rate("inter_token_latency_seconds_sum", by);
const userSpeed = (by) => ratio(decodeTokens(by), waited(by));
const CHIP = "{{instance}}: chip {{device}}";
const BY_CHIP = "instance, workload, device";
const dramUse = ratio(
  rate("dram_bytes_total", BY_CHIP),
  `max by (${BY_CHIP}) (${series("dram_limit_bytes_per_second")})`,
);
const causes = (by) => sum(by, series("cause_seconds", 'window="recent"'));
const FROM_SHAPES =
  "This is calculated from the ops' shapes, not measured, and leaves out ops whose shapes are unknown. " +
  "Chips of an unknown architecture are not shown. The 20 highest.";
// increase() would miss the first value of a new series, and would count an agent's restart without state as new steps.
const slowSteps = series("slow_steps_total");
const newSlowSteps = `clamp_min(${slowSteps} - last_over_time(${slowSteps}[1h] offset 5m), 0) or ${slowSteps}`;
const ROW = `${TIMED}, family, function, tiles`;
const rowTime = ["descriptor", "recovered", "failed", "batched"]
  .map((part) => `label_replace(${increase(`${part}_seconds_total`, ROW)}, "part", "${part}", "", "")`)
  .join(" or ");
const costliest = `topk(50, sum by (${ROW}) (${rowTime}) > 0)`;
const SINCE_BOOT = "A total since each host started, so that a short run between two scrapes is not missed.";

export const decode = dashboard({
  uid: "ttcensus-decode",
  title: "ttcensus: decode overview",
  description: "Where a token's time goes, and which changes would save time.",
  variables: [instanceVariable, workloadVariable],
  lines: [
    [
      stat("Tokens a second", "Decode's tokens, over all the chosen workloads and hosts.", "short", decodeTokens("")),
      stat("Processes", "Running processes, counted once for each workload.", "short", total("workload_processes")),
      stat(
        "Oldest in flight",
        "The age of the oldest descriptor or step that has not ended. Many seconds mean a hang.",
        "s",
        `max(max(${series("inflight_oldest_seconds")}) > max(${series("step_inflight_seconds")}) or max(${series("step_inflight_seconds")}) or max(${series("inflight_oldest_seconds")}))`,
      ),
      stat(
        "Re-arms",
        `How often a card refused a descriptor and had to be re-armed. ${SINCE_BOOT}`,
        "short",
        total("family_rearms_total"),
      ),
      stat(
        "Dropped",
        `Valid samples that were lost, and so are missing from all figures. ${SINCE_BOOT}`,
        "short",
        total("dropped_samples_total"),
        {
          alarm: true,
        },
      ),
      stat("Invalid", `Samples rejected as invalid. ${SINCE_BOOT}`, "short", total("invalid_samples_total"), {
        alarm: true,
      }),
    ],
    [
      graph(
        "A token's time",
        "Each family's clean, warm-up, recovered, failed and batched time, and the time outside descriptors, in the recent " +
          "window and averaged over hosts. They add up to a token's time. Choose one workload, on hosts with one clock, to read the total.",
        "s",
        {
          "{{workload}} ({{clock}}): {{family}} ({{part}})": ratio(
            sum(`${TIMED}, family, part`, parts),
            hostsWithParts,
            `on (${TIMED}) group_left ()`,
          ),
        },
        { stacked: true },
      ),
      table(
        "Levers",
        "The time per token that each change would save in the recent window, averaged over hosts. Savings overlap, so do not add them.",
        {
          "Saving a token": [
            "s",
            `avg by (${TIMED}, lever, target) (${withClock(series("lever_saving_seconds", 'window="recent"'))})`,
          ],
        },
      ),
    ],
    [
      graph("Tokens a second, by workload", "Decode's tokens, summed over hosts.", "short", {
        "{{workload}}": decodeTokens("workload"),
      }),
      graph(
        "Step time",
        "Percentiles of recent steps. Percentiles cannot be combined across hosts, so the slowest host's are shown.",
        "s",
        {
          "{{workload}} p{{percentile}}": `max by (workload, percentile) (${series("step_duration_seconds", 'window="recent"')})`,
        },
      ),
      graph(
        "Outside descriptors",
        "The share of a step's time that no descriptor covers. Where ops have no times, the share in which the host did not wait for the card.",
        "percentunit",
        {
          "{{workload}} ({{clock}})": `${outside} or ${notWaiting}`,
        },
      ),
      graph(
        "Waiting for a CPU",
        "The share of a step's time for which the decode thread was ready to run and had no CPU. Above 10%, times on the host's " +
          "clock describe the host and not the card. Hosts whose kernel does not say are not shown. The 20 highest.",
        "percentunit",
        {
          "{{instance}} {{workload}}": highest(
            ratio(
              rate("cpu_wait_seconds_total", "instance, workload"),
              rate("cpu_watched_seconds_total", "instance, workload"),
            ),
          ),
        },
      ),
    ],
    [
      table(
        "Costliest rows",
        "The 50 rows with the most time in the dashboard's range, with their replays, failures and batches. A mean has no warm-up.",
        {
          Time: ["s", costliest],
          "Clean mean": ["s", `${ratio(steadySeconds(ROW), steadyDescriptors(ROW))} and ${costliest}`],
        },
      ),
    ],
    [
      graph("Throughput", "Tokens of all processes, divided by the recent time in which there was any user.", "short", {
        "{{workload}}": `sum by (workload) (${series("throughput_tokens_per_second", 'window="recent"', DECODE_ONLY)})`,
      }),
      graph(
        "One user's tokens a second",
        "Tokens divided by the sum of users' waits for them. Where users are not known, the slowest host's steps a second.",
        "short",
        {
          "{{workload}}": `${userSpeed("workload")} or min by (workload) (${series("steps_per_second", 'window="recent"', DECODE_ONLY)})`,
        },
      ),
    ],
    "Inter-token latency",
    [
      table(
        "Replicas by inter-token latency",
        "The worst p99 first. Percentiles are estimated from buckets that are up to 25% wide.",
        {
          p99: ["s", latency(0.99)],
          p50: ["s", latency(0.5)],
          "Behind prefills": [
            "percentunit",
            ratio(
              `sum by (${REPLICA}) (rate(${series("inter_token_phase_seconds_total", 'phase="prefill"')}[$__rate_interval]))`,
              waited(REPLICA),
            ),
          ],
          Running: ["short", total("requests_running", REPLICA)],
          Queued: ["short", total("requests_queued", REPLICA)],
        },
      ),
    ],
    [
      graph("Inter-token latency, p99", "The 20 highest.", "s", {
        "{{instance}} {{workload}}": highest(latency(0.99)),
      }),
      graph(
        "Inter-token latency by phase",
        "The mean wait for a token, divided by what happened meanwhile. Choose one workload.",
        "s",
        {
          "{{workload}}: {{phase}}": ratio(
            rate("inter_token_phase_seconds_total", "workload, phase"),
            rate("inter_token_latency_seconds_count", "workload"),
            "on (workload) group_left ()",
          ),
        },
        { stacked: true },
      ),
    ],
    "Limits and causes",
    [
      graph(
        "Causes",
        "Recent clean time split by cause. Causes are calculated from the ops' shapes: ops with " +
          "unknown shapes count as unexplained, and a workload with no known shapes is left out. Choose one workload.",
        "percentunit",
        {
          "{{workload}} ({{clock}}): {{cause}}": ratio(
            causes(`${TIMED}, cause`),
            causes(TIMED),
            `on (${TIMED}) group_left ()`,
          ),
        },
        { stacked: true },
      ),
      graph(
        "DRAM bandwidth in use",
        `The bytes that ops move, divided by what the chip could move in the same wall time. ${FROM_SHAPES}`,
        "percentunit",
        { [CHIP]: highest(`sum by (instance, device) (${dramUse})`) },
      ),
      graph(
        "Math in use",
        `The arithmetic of matmuls and convolutions, divided by what all the chip's cores could do in the same wall time. ${FROM_SHAPES}`,
        "percentunit",
        { [CHIP]: highest(rate("math_limit_seconds_total", "instance, device")) },
      ),
    ],
    "Slow steps, replays and failures",
    [
      stat(
        "Failed",
        `Descriptors that the runtime stopped retrying. ${SINCE_BOOT}`,
        "short",
        total("family_failed_descriptors_total"),
        { alarm: true },
      ),
      stat(
        "Failed steps",
        `Steps that threw, and delivered nothing. ${SINCE_BOOT}`,
        "short",
        total("failed_steps_total"),
        { alarm: true },
      ),
      stat(
        "Time in failures",
        `The whole bracket time of those descriptors. ${SINCE_BOOT}`,
        "s",
        total("family_failed_seconds_total"),
      ),
      stat(
        "Warm-up",
        `The time of first calls that took much longer than the next ones. ${SINCE_BOOT}`,
        "s",
        total("family_warm_up_seconds_total"),
      ),
    ],
    [
      graph(
        "Slow steps",
        "Slow steps in the five minutes before each point, by their culprit: a family, outside ops or cpu wait. The agent's page has their timelines.",
        "short",
        {
          "{{workload}}: {{family}}": `sum by (workload, family) (${newSlowSteps}) > 0`,
        },
        { stacked: true },
      ),
      table(
        "Culprits of slow steps",
        `For details, open the page of that instance, or run "ttcensus report". ${SINCE_BOOT}`,
        {
          "Slow steps": ["short", `${total("slow_steps_total", "instance, workload, family")} > 0`],
        },
      ),
    ],
    [
      graph("Re-arms and failures", "A failure is a descriptor that the runtime stopped retrying.", "ops", {
        "{{workload}}: {{family}} re-arms": `${rate("family_rearms_total", "workload, family")} > 0`,
        "{{workload}}: failures": rate("family_failed_descriptors_total", "workload"),
      }),
      graph(
        "Chips against their peers",
        "A chip's recent time divided by the other chips' time for the same rows. The 20 highest.",
        "none",
        {
          "{{instance}} {{workload}}: chip {{device}}": highest(series("device_slowdown_ratio", 'window="recent"')),
        },
      ),
      table("Dropped and invalid samples", `Dropped and invalid samples by reason. ${SINCE_BOOT}`, {
        Samples: [
          "short",
          `${total("dropped_samples_total", "workload, reason")} > 0 or ${total("invalid_samples_total", "workload, reason")} > 0`,
        ],
      }),
    ],
  ],
});
