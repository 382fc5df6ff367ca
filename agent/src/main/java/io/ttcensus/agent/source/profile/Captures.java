package io.ttcensus.agent.source.profile;

import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.LongStream;

/**
 * Distinguishes the lines of a trace's capture from ops whose time was lost. Neither has a time or a run, but a capture's
 * line names its trace, or its GLOBAL CALL COUNT appears again in a run.
 */
final class Captures {
    /** Enough for six million calls. Further lines without a time count as lost. */
    private static final int MAX_WORDS = 100_000;

    private final CallSet ran = new CallSet();
    private final CallSet unnamed = new CallSet();
    private final Map<Long, CallSet> byTrace = new TreeMap<>();
    private int words;
    private long certainlyLost;
    private Optional<String> decodeFamily = Optional.empty();

    void addRun(Op op) {
        if (op.call().isPresent() && ran.words() < MAX_WORDS) {
            ran.add(op.call().getAsLong());
        }
    }

    /** {@link Op#mayBeCapture()} must be true of the op. */
    void addUntimed(Op op) {
        if (decodeFamily.isEmpty() && OpNames.isOfDecode(op.deviceKey().key().family())) {
            decodeFamily = Optional.of(op.deviceKey().key().family());
        }
        CallSet calls = op.trace().isEmpty()
                ? unnamed
                : byTrace.computeIfAbsent(op.trace().getAsLong(), _ -> new CallSet());
        words -= calls.words();
        boolean kept = op.call().isPresent()
                && words + calls.words() < MAX_WORDS
                && calls.add(op.call().getAsLong());
        words += calls.words();
        if (!kept && !isCapture(op)) {
            certainlyLost++;
        }
    }

    /** The answer is final only once the whole file has been added. */
    boolean isCapture(Op op) {
        return op.mayBeCapture()
                && (op.trace().isPresent()
                        || (op.call().isPresent() && hasRun(op.call().getAsLong())));
    }

    /** The lines without a time or a run that are not captures. */
    long lost() {
        return certainlyLost + unnamed.stream().filter(call -> !hasRun(call)).count();
    }

    /** How many of the calls that a trace captured are in none of its runs. A capture's calls are consecutive. */
    long missingFrom(long trace, LongSummaryStatistics callsThatRan) {
        if (callsThatRan.getCount() == 0) {
            return 0;
        }
        return LongStream.concat(
                        byTrace.getOrDefault(trace, new CallSet()).stream(),
                        unnamed.stream().filter(call -> call > callsThatRan.getMin() && call < callsThatRan.getMax()))
                .filter(call -> !hasRun(call))
                .count();
    }

    /** The traces that a capture's line names. */
    Set<Long> traces() {
        return byTrace.keySet();
    }

    /** A family that only decode has, if one is among the lines without a time. */
    Optional<String> decodeFamily() {
        return decodeFamily;
    }

    boolean hasRun(long call) {
        return ran.words() >= MAX_WORDS || ran.contains(call);
    }
}
