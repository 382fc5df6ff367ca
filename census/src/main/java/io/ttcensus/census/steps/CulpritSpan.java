package io.ttcensus.census.steps;

import io.ttcensus.census.model.Culprit;
import io.ttcensus.census.model.StepLog;
import io.ttcensus.census.model.StepOps;
import io.ttcensus.census.model.StepRecord;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Where a slow step's culprit lies in its timeline: the op, or the gap between ops, that grew the most. The longest one
 * may be innocent, since it may be as long in every step.
 *
 * @param op its index among the step's ops. A gap has none.
 */
public record CulpritSpan(Optional<Integer> op, long startNanos, long nanos) {
    /** There is none for a wait for a CPU, or where the ops that would show it were not kept. */
    public static Optional<CulpritSpan> of(StepRecord step, StepLog log) {
        StepOps typical = log.typicalFor(step).map(StepRecord::ops).orElse(StepOps.NONE);
        long typicalNanos =
                log.typicalFor(step).map(each -> each.time().ceilNanos()).orElse(0L);
        return step.slow().map(StepRecord.Slow::culprit).flatMap(culprit -> switch (culprit.kind()) {
            case OP, REPLAY -> amongOps(culprit, step.ops(), typical);
            case CPU_WAIT -> Optional.empty();
            case LATE_CHIP, OUTSIDE, UNTIMED ->
                step.isCut() || step.ops().isEmpty() || !step.ops().hasStarts()
                        ? Optional.empty()
                        : mostGrown(
                                gaps(culprit, step.ops(), step.time().ceilNanos()),
                                gaps(culprit, typical, typicalNanos));
        });
    }

    /** An op is compared only with those of its own spec. */
    private static Optional<CulpritSpan> amongOps(Culprit culprit, StepOps ops, StepOps typical) {
        Map<String, List<CulpritSpan>> usual = ofRow(culprit, typical);
        return ofRow(culprit, ops).entrySet().stream()
                .flatMap(spec -> extras(spec.getValue(), usual.getOrDefault(spec.getKey(), List.of())))
                .filter(each -> culprit.kind() == Culprit.Kind.OP
                        || ops.get(each.span.op.orElseThrow()).rearms() > 0)
                .max(Comparator.comparingLong(Extra::nanos))
                .map(Extra::span);
    }

    private static Map<String, List<CulpritSpan>> ofRow(Culprit culprit, StepOps ops) {
        Map<String, List<CulpritSpan>> bySpec = new LinkedHashMap<>();
        for (int index : onChip(culprit, ops)) {
            StepOps.Op op = ops.get(index);
            if (culprit.key().equals(Optional.of(op.deviceKey().key()))) {
                bySpec.computeIfAbsent(op.spec(), _ -> new ArrayList<>())
                        .add(new CulpritSpan(Optional.of(index), op.startNanos(), op.nanos()));
            }
        }
        return bySpec;
    }

    /** The time before each op, and after the last. */
    private static List<CulpritSpan> gaps(Culprit culprit, StepOps ops, long stepNanos) {
        List<CulpritSpan> gaps = new ArrayList<>();
        long reached = 0;
        for (int index : onChip(culprit, ops)) {
            StepOps.Op op = ops.get(index);
            gaps.add(new CulpritSpan(Optional.empty(), reached, Math.max(0, op.startNanos() - reached)));
            reached = Math.max(reached, op.startNanos() + op.nanos());
        }
        gaps.add(new CulpritSpan(Optional.empty(), reached, Math.max(0, stepNanos - reached)));
        return gaps;
    }

    /** The indexes of the ops on the culprit's chip, or of all if it names none, in order of their starts. */
    private static List<Integer> onChip(Culprit culprit, StepOps ops) {
        return IntStream.range(0, ops.size())
                .filter(index -> culprit.device()
                        .map(chip -> chip == ops.get(index).deviceKey().device())
                        .orElse(true))
                .boxed()
                .sorted(Comparator.comparingLong(index -> ops.get(index).startNanos()))
                .toList();
    }

    private static Optional<CulpritSpan> mostGrown(List<CulpritSpan> spans, List<CulpritSpan> usual) {
        return extras(spans, usual)
                .filter(each -> each.span.nanos > 0)
                .max(Comparator.comparingLong(Extra::nanos))
                .map(Extra::span);
    }

    private record Extra(CulpritSpan span, long nanos) {}

    /** Each is compared with the one at its place in the typical step or, if that has another number of them, with their median. */
    private static Stream<Extra> extras(List<CulpritSpan> spans, List<CulpritSpan> usual) {
        long median = usual.stream()
                .mapToLong(CulpritSpan::nanos)
                .sorted()
                .skip(usual.size() / 2)
                .findFirst()
                .orElse(0);
        return IntStream.range(0, spans.size())
                .mapToObj(i -> new Extra(
                        spans.get(i),
                        spans.get(i).nanos - (spans.size() == usual.size() ? usual.get(i).nanos : median)));
    }
}
