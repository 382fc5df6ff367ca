package io.ttcensus.agent.source.profile;

import io.ttcensus.census.model.text.Names;
import java.util.Arrays;
import java.util.function.ToLongFunction;
import java.util.stream.LongStream;

/** Gives a pass's lines their numbers in the list of ops. That list leaves out captures, which are known only at the end. */
final class OpNumbers {
    private static final int MAX_UNTIMED = 1 << 20;
    private static final int MAX_SIGNPOST_BYTES = 64;

    private final LongStream.Builder untimedCalls = LongStream.builder();
    private int untimed;
    private long certain;
    private String signpost = "";

    /** Where a line is: how many lines that are certainly listed, and how many that may be, there are up to it, and the latest signpost. */
    record Place(long certain, int doubtful, String signpost) {}

    Place next(Line line) {
        if (line instanceof Line.Signpost mark) {
            signpost = Names.cut(Names.printable(mark.name()), MAX_SIGNPOST_BYTES);
        }
        if (!(line instanceof Op op && op.mayBeCapture())
                || (op.trace().isEmpty() && op.call().isEmpty())) {
            certain++;
        } else if (op.trace().isEmpty() && untimed < MAX_UNTIMED) {
            untimedCalls.add(op.call().getAsLong());
            untimed++;
        }
        return new Place(certain, untimed, signpost);
    }

    /** Call it after the last line. */
    ToLongFunction<Place> finish(Captures captures) {
        long[] listed = LongStream.concat(
                        LongStream.of(0), untimedCalls.build().map(call -> captures.hasRun(call) ? 0 : 1))
                .toArray();
        Arrays.parallelPrefix(listed, Long::sum);
        return place -> place.certain + listed[place.doubtful];
    }
}
