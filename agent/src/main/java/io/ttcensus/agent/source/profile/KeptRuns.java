package io.ttcensus.agent.source.profile;

import io.ttcensus.census.model.DeviceKey;
import io.ttcensus.census.model.Limits;
import io.ttcensus.census.model.StepOps;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The ops of some of a profile's runs, spread evenly over each trace. Memory stays bounded, however long the file. */
final class KeptRuns {
    private static final int MAX_RUNS_OF_A_TRACE = 48;
    private static final int MAX_OPS = 600_000;

    private final Map<Op.Run, Kept> runs = new HashMap<>();
    private final Map<DeviceKey, DeviceKey> deviceKeys = new HashMap<>();
    private final Set<Op.Run> wanted;
    private final Limits limits;
    private int skippedBits;
    private int ops;

    /** {@code spec} is not whole until the file has been read. */
    private record KeptOp(DeviceKey deviceKey, Specs.@Nullable Seen spec, long startNanos, long nanos) {}

    private record Kept(int ordinal, List<KeptOp> ops) {}

    /** The runs that are {@code wanted} are kept in any case. */
    KeptRuns(Set<Op.Run> wanted, Limits limits) {
        this.wanted = wanted;
        this.limits = limits;
    }

    /** {@code ordinal} is the run's place among those of its trace. */
    void add(Op.Run run, int ordinal, Op op, Optional<Specs.Seen> spec, long startNanos) {
        while (ordinal > (long) MAX_RUNS_OF_A_TRACE * (skippedBits + 1L)
                || (ops > MAX_OPS && skippedBits < Short.MAX_VALUE)) {
            thin();
        }
        if (wanted.contains(run) || ((ordinal & skippedBits) == 0 && ops <= MAX_OPS)) {
            DeviceKey deviceKey = deviceKeys.computeIfAbsent(
                    op.deviceKey(), given -> DeviceKey.unbatched(limits.cut(given.key()), given.device()));
            runs.computeIfAbsent(run, _ -> new Kept(ordinal, new ArrayList<>()))
                    .ops
                    .add(new KeptOp(deviceKey, spec.orElse(null), startNanos, Math.round(op.seconds() * 1e9)));
            ops += wanted.contains(run) ? 0 : 1;
        }
    }

    private void thin() {
        skippedBits = 2 * skippedBits + 1;
        runs.entrySet().removeIf(run -> (run.getValue().ordinal & skippedBits) != 0 && !wanted.contains(run.getKey()));
        ops = runs.entrySet().stream()
                .filter(run -> !wanted.contains(run.getKey()))
                .mapToInt(run -> run.getValue().ops.size())
                .sum();
    }

    boolean has(Step step) {
        return step.runs().stream().allMatch(runs::containsKey) && (ops <= MAX_OPS || wanted.containsAll(step.runs()));
    }

    /** On each chip, a run begins where the one before it ended. */
    List<StepOps.Op> opsOf(Step step) {
        List<StepOps.Op> all = new ArrayList<>();
        Map<Long, Long> ends = new HashMap<>();
        for (Op.Run run : step.runs()) {
            List<KeptOp> own = runs.getOrDefault(run, new Kept(0, List.of())).ops;
            Map<Long, Long> earliest = new HashMap<>();
            own.forEach(op -> earliest.merge(op.deviceKey.device(), op.startNanos, Math::min));
            Map<Long, Long> starts = Map.copyOf(ends);
            for (KeptOp op : own) {
                long chip = op.deviceKey.device();
                long start = starts.getOrDefault(chip, 0L) + op.startNanos - earliest.getOrDefault(chip, 0L);
                ends.merge(chip, start + op.nanos, Math::max);
                all.add(new StepOps.Op(
                        op.deviceKey, op.spec == null ? "" : op.spec.text(), start, op.nanos, 0, 0, false));
            }
        }
        return all;
    }
}
