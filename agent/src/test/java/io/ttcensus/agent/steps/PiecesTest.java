package io.ttcensus.agent.steps;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.ttcensus.agent.report.Origin;
import io.ttcensus.agent.report.Report;
import io.ttcensus.agent.report.ReportJson;
import io.ttcensus.agent.rig.Cli;
import io.ttcensus.agent.rig.SavedJson;
import io.ttcensus.bindings.segment.SegmentDirectory;
import io.ttcensus.bindings.segment.SegmentFile;
import io.ttcensus.census.model.Census;
import io.ttcensus.census.model.StepCounter;
import io.ttcensus.census.model.Tally;
import io.ttcensus.census.model.Workload;
import io.ttcensus.testing.Command;
import io.ttcensus.testing.Script;
import io.ttcensus.testing.StepLines;
import java.io.StringReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

/** A recording can be cut at any moments, and the pieces sum to the whole. */
class PiecesTest {
    private static final String IDLE_SPELL = "begin 0\nend 0\nstep 1\nsleep 1\nbegin 0\nend 0\nstep 1\n";

    @TempDir
    Path folder;

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3, 4})
    void thePiecesOfARandomRecordingSumToTheWhole(int seed) throws Exception {
        Random random = new Random(seed);
        List<String> parts = new ArrayList<>(List.of("key 0 f g 1\n" + IDLE_SPELL));
        for (int call = 0; call < 1500; call++) {
            parts.add((random.nextInt(50) == 0 ? "" : parts.removeLast()) + randomCall(random, 1 + call / 400));
        }
        List<Census> reads = readAfterEach(folder, parts);

        Census sum = Census.EMPTY;
        for (int i = 1; i < reads.size(); i++) {
            assertThat(reads.get(i).covers(reads.get(i - 1))).isTrue();
            sum = sum.plus(reads.get(i).since(reads.get(i - 1)));
        }
        Workload whole = reads.getLast().workloads().getFirst();
        assertThat(whole.steps().counters()).containsOnlyKeys(StepCounter.values());
        assertThat(whole.log().slowCount()).isPositive();
        assertSameCounts(sum.workloads().getFirst(), whole);
        Census stored = ReportJson.read(new StringReader(json(sum)), "report").census();
        assertThat(stored.workloads().getFirst().steps().counters())
                .isEqualTo(whole.steps().counters());
        assertThat(stored.workloads().getFirst().steps().latency())
                .isEqualTo(sum.workloads().getFirst().steps().latency());
    }

    private static void assertSameCounts(Workload sum, Workload whole) {
        // Sums of squares are doubles, so they alone may differ in their last digits.
        assertThat(List.of(sum.tallies(), sum.variants()))
                .usingRecursiveComparison()
                .withEqualsForType((one, other) -> one.covers(other) && other.covers(one), Tally.class)
                .isEqualTo(List.of(whole.tallies(), whole.variants()));
        assertThat(sum.total().squaredSeconds()).isCloseTo(whole.total().squaredSeconds(), within(1e-9));
        assertThat(sum.durations()).isEqualTo(whole.durations());
        assertThat(sum.losses()).isEqualTo(whole.losses());
        assertThat(sum.replays().causes()).isEqualTo(whole.replays().causes());
        assertThat(sum.log().slowCounts()).isEqualTo(whole.log().slowCounts());
        assertThat(sum.steps().latency().byUsers())
                .isNotEmpty()
                .isEqualTo(whole.steps().latency().byUsers());
        assertThat(sum.steps().with(whole.log()).with(whole.steps().latency())).isEqualTo(whole.steps());
    }

    private static String randomCall(Random random, int chips) {
        double seconds = random.nextInt(1, 1000) * (random.nextInt(10) == 0 ? 1e-3 : 1e-5);
        int tokens = random.nextInt(1, 4);
        return switch (random.nextInt(15)) {
            case 0, 1 -> "key %d f%d g %d\n".formatted(random.nextInt(chips), random.nextInt(3), random.nextInt(3));
            case 2 -> "described cores=" + tokens + "\n";
            case 3 -> "recovered " + seconds + " " + tokens + " 1\n";
            case 4 -> "begin 0\nfail 0\n";
            case 5 -> "untimed " + tokens + "\n";
            case 6 -> "begin 0\nend 0\nstep " + tokens + "\n";
            case 7 -> "record-step " + tokens + " " + (tokens == 1 ? -1 : seconds) + "\n";
            case 8 -> "step-begin 1\nbegin 0\nend 0\nstep-end 1 %d %s %s\n".formatted(tokens, tokens * 100.25, seconds);
            case 9 -> chips > 2 ? "requests " + random.nextInt(40) + " 1\n" : "step-begin 1\nfail 1\n";
            default -> "record " + seconds + " " + tokens + "\n";
        };
    }

    @Test
    void aChipThatJoinsLateDoesNotInflateTheOpsOfARecentWindow() throws Exception {
        String before = StepLines.step(30, "0 mm 20");
        String after = StepLines.step(30, "0 mm 20", "1 mm 10");
        List<Census> reads =
                readAfterEach(folder, List.of(StepLines.repeat(10_000, before), StepLines.repeat(200, after)));
        List<Census> rank = readAfterEach(
                folder.resolve("other"),
                Stream.of(9000, 200)
                        .map(count -> StepLines.repeat(count, StepLines.step(30, "4 mm 15")))
                        .toList());
        Census window = reads.get(2).since(reads.get(1));

        for (Census census : List.of(window, window.plus(rank.get(2).since(rank.get(1))))) {
            JsonNode workload = Cli.parse(json(census)).at("/workloads/0");
            assertThat(workload.at("/breakdown/clean/secondsPerToken").asDouble())
                    .isCloseTo(0.020, within(1e-9));
        }
    }

    private static String json(Census census) {
        return SavedJson.of(new Report(census, Origin.UNKNOWN), false);
    }

    /** Begins with the empty census. */
    private static List<Census> readAfterEach(Path segments, List<String> parts) throws Exception {
        List<Census> reads = new ArrayList<>(List.of(Census.EMPTY));
        Path schedstat = Files.createDirectories(segments).resolve(".schedstat");
        try (Command.Running writer = Script.PLAIN.start(segments, "TTCENSUS_SCHEDSTAT=" + schedstat)) {
            Script.tell(writer, "workload w NULL\n");
            SegmentDirectory directory = new SegmentDirectory(segments);
            try (SegmentFile segment =
                    directory.open(directory.list().iterator().next())) {
                for (String part : parts) {
                    Files.writeString(schedstat, "1 " + reads.size() * 1000 + " 1\n");
                    Script.tell(writer, part);
                    reads.add(segment.read().census());
                }
            }
        }
        return reads;
    }
}
