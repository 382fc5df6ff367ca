package io.ttcensus.probe;

import static org.assertj.core.api.Assertions.assertThat;

import io.ttcensus.census.model.Census;
import io.ttcensus.census.model.Loss;
import io.ttcensus.census.model.Losses;
import io.ttcensus.census.model.Workload;
import io.ttcensus.testing.Script;
import io.ttcensus.testing.SegmentFolders;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Each workload has its own key limit and its own share of the segment. */
class WorkloadQuotaTest {
    private static final String DECODE = "workload decode NULL\nwidths 100000 500 32 1 0\nstep 1\n";

    @TempDir
    Path segments;

    private Workload workload(String name) throws Exception {
        return SegmentFolders.read(segments).workload(name).orElseThrow();
    }

    private static void assertWhole(Workload workload, long ops) {
        assertThat(workload.losses()).isEqualTo(Losses.NONE);
        assertThat(workload.total().ops()).isEqualTo(ops);
    }

    @Test
    void manyPrefillWidthsOnAMeshLeaveDecodeEverySample() throws Exception {
        assertThat(Script.PLAIN.run(segments, "widths 1 1344 32 1 0\n" + DECODE).err())
                .isEmpty();

        assertWhole(workload("w"), 1344 * 32);
        assertWhole(workload("decode"), 500 * 32);
    }

    @Test
    void onOneChipAWorkloadPastTheKeyLimitHarmsOnlyItselfAndSaysSoOnce() throws Exception {
        assertThat(Script.PLAIN
                        .run(segments, "widths 1 100000 1 1 0\nwidths 1 10 1 1 0\n" + DECODE)
                        .err())
                .hasLineCount(1)
                .contains("\"w\"", "5000 keys are the key limit", "TTCENSUS_MAX_KEYS up to 8192");

        assertThat(workload("w").total().ops()).isEqualTo(5010);
        assertThat(workload("w").losses().count(Loss.TABLE_FULL)).isEqualTo(95_000);
        assertWhole(workload("decode"), 500 * 32);
    }

    @ParameterizedTest(name = "{0} threads, each on {2} chips")
    @CsvSource({"5, 0, 32", "64, 1, 1"})
    void threadsWithFiveHundredKeysOnAMeshLoseNothing(int threads, int shared, int chipsEach) throws Exception {
        assertThat(Script.PLAIN
                        .run(segments, "widths 1 500 32 %d %d\n".formatted(threads, shared))
                        .err())
                .isEmpty();

        assertWhole(workload("w"), 500L * threads * chipsEach);
    }

    @Test
    void workloadsThatFillTheirSharesEachSaySoOnceAndLeaveRoomForALaterOne() throws Exception {
        String greedy = IntStream.range(0, 4)
                .mapToObj(i -> "workload greedy%d NULL\nwidths %d 3000 32 1 0\n".formatted(i, 1 + 3000 * i))
                .collect(Collectors.joining());

        assertThat(Script.PLAIN.run(segments, greedy + DECODE).err().lines())
                .hasSize(4)
                .doesNotHaveDuplicates()
                .allMatch(line -> line.contains("fill its quota") && !line.contains("TTCENSUS_MAX_KEYS"));
        Census census = SegmentFolders.read(segments);
        assertWhole(census.workload("decode").orElseThrow(), 500 * 32);
        assertThat(census.workloads())
                .filteredOn(each -> each.name().startsWith("greedy"))
                .map(each -> each.total().ops() + each.losses().count(Loss.TABLE_FULL))
                .containsExactly(96_000L, 96_000L, 96_000L, 96_000L);
    }

    @Test
    void namesThatDifferOnlyLateStayApartAndKeepTheirEndings() throws Exception {
        String start = "é".repeat(150);
        String sample = "key 0 f g 1\nrecord 1 1\n";
        String named = Stream.of("a", "b", "a", "")
                .map(letter -> "workload " + start + letter + "x".repeat(40) + "-prefill NULL\n" + sample)
                .collect(Collectors.joining());
        Script.PLAIN.run(segments, named);
        for (String letter : List.of("a", "b")) {
            Script.PLAIN.run(segments, sample, "TTCENSUS_WORKLOAD=" + "y".repeat(600) + letter + "z".repeat(40));
        }
        List<Workload> all = SegmentFolders.read(segments).workloads();

        assertThat(all).map(each -> each.total().ops()).containsExactlyInAnyOrder(2L, 1L, 1L, 1L, 1L);
        assertThat(all).map(Workload::name).allMatch(name -> name.matches("(é+|y+)~\\p{XDigit}{16}~(x+-prefill|z+)"));
    }
}
