package io.ttcensus.agent.source.profile;

import java.util.BitSet;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.LongStream;

/** A set of GLOBAL CALL COUNTs, as bits. A count's low ten bits are its chip, so one chip's calls share a word. */
final class CallSet {
    static final int CHIP_BITS = 10;
    private static final long INDEX_IN_WORD = (Long.SIZE - 1L) << CHIP_BITS;

    private final Map<Long, long[]> words = new HashMap<>();

    /** Returns whether the call was not yet in the set. */
    boolean add(long call) {
        long[] word = words.computeIfAbsent(call & ~INDEX_IN_WORD, _ -> new long[1]);
        boolean isNew = (word[0] & bit(call)) == 0;
        word[0] |= bit(call);
        return isNew;
    }

    boolean contains(long call) {
        long[] word = words.get(call & ~INDEX_IN_WORD);
        return word != null && (word[0] & bit(call)) != 0;
    }

    /** The number of 64-bit words in use, which measures its memory. */
    int words() {
        return words.size();
    }

    LongStream stream() {
        return words.entrySet().stream()
                .flatMapToLong(word -> BitSet.valueOf(word.getValue()).stream()
                        .mapToLong(index -> word.getKey() | ((long) index << CHIP_BITS)));
    }

    private static long bit(long call) {
        return 1L << ((call & INDEX_IN_WORD) >> CHIP_BITS);
    }
}
