package io.ttcensus.bindings.segment;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Holds chosen damage to the rule of {@link SegmentFuzzer}. */
class DamagedSegmentsTest {
    private static final long[] EXTREMES = {
        0, 1, 1L << 52, Long.MAX_VALUE, -1, Double.doubleToLongBits(Double.MAX_VALUE)
    };

    @Test
    void theSeedsAreServed() throws IOException {
        for (String seed : SegmentFuzzer.SEEDS) {
            assertThat(SegmentFuzzer.isServed(SegmentFuzzer.recorded(seed))).isTrue();
        }
    }

    @Test
    void countsThatAreEachPossibleAndOverflowTogetherAreRefused() throws IOException {
        byte[] segment = SegmentFuzzer.recorded(IntStream.rangeClosed(1, 1100)
                .mapToObj("key 0 f g %d\nrecord 1e-6 1\n"::formatted)
                .collect(Collectors.joining()));
        ByteBuffer words = SegmentFuzzer.words(segment);
        for (int at = SegmentLayout.HEADER_BYTES;
                at < segment.length;
                at += words.getInt(at + SegmentLayout.RECORD_BYTES)) {
            if (words.getInt(at + SegmentLayout.RECORD_KIND) == SegmentLayout.KIND_CLEAN) {
                int ops = at + SegmentLayout.BLOCK_COPIES + SegmentLayout.CLEAN_OPS * Long.BYTES;
                words.putLong(ops, 1L << 53).putLong(ops + SegmentLayout.copyWords(128) * Long.BYTES, 1L << 53);
            }
        }

        assertThat(SegmentFuzzer.isServed(segment)).isFalse();
    }

    /** Random mutation seldom hits a limit exactly. */
    @Test
    @Tag("long")
    @Timeout(value = 10, unit = TimeUnit.MINUTES)
    void anExtremeInAnyWordThatIsInUseIsRefusedOrServed() throws IOException {
        List<String> failures = new ArrayList<>();
        for (String seed : SegmentFuzzer.SEEDS) {
            byte[] sound = SegmentFuzzer.recorded(seed);
            for (int at = Long.BYTES; at < sound.length; at += Long.BYTES) {
                if (SegmentFuzzer.words(sound).getLong(at) != 0
                        || SegmentFuzzer.words(sound).getLong(at - Long.BYTES) != 0) {
                    tryExtremes(sound, at, failures);
                }
            }
        }
        assertThat(failures).isEmpty();
    }

    private static void tryExtremes(byte[] sound, int at, List<String> failures) throws IOException {
        for (long extreme : EXTREMES) {
            byte[] damaged = sound.clone();
            SegmentFuzzer.words(damaged).putLong(at, extreme);
            try {
                SegmentFuzzer.isServed(damaged);
            } catch (RuntimeException | AssertionError e) {
                failures.add("%x at %d of %d: %.200s%n".formatted(extreme, at, sound.length, e));
            }
        }
    }
}
