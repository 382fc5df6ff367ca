package io.ttcensus.agent.steps;

import static org.assertj.core.api.Assertions.assertThat;

import io.ttcensus.agent.report.ReportJson;
import io.ttcensus.agent.rig.Cli;
import io.ttcensus.agent.rig.Profiles;
import io.ttcensus.census.model.Census;
import io.ttcensus.census.model.Culprit;
import io.ttcensus.census.model.StepRecord;
import io.ttcensus.census.model.Workload;
import io.ttcensus.census.model.time.Elapsed;
import io.ttcensus.testing.Command;
import io.ttcensus.testing.SegmentFolders;
import java.io.IOException;
import java.io.StringReader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** {@code report FILE} and {@code play FILE} name the same culprit for each step that both keep as slow. */
class SameCulpritTest {
    private static final List<String> FAMILIES = List.of("Matmul", "Add", "AllGather", "Softmax");

    @TempDir
    Path folder;

    /** Plays each profile under its own path as the workload's name, all in one process. */
    static final class PlayEach {
        private PlayEach() {}

        public static void main(String[] files) {
            for (String file : files) {
                Cli.run("play", file, "--workload", file, "--speed", "max").succeeded();
            }
        }
    }

    @Test
    void onRandomProfilesWithNoiseDriftAndStallsOfEveryKind() throws Exception {
        List<Path> files = IntStream.range(0, 40)
                .mapToObj(seed -> Profiles.write(folder, randomRuns(new Random(seed))))
                .toList();
        Census played = play(files);

        List<Culprit> agreed = new ArrayList<>();
        for (Path file : files) {
            Map<Elapsed, Culprit> ofReport = culprits(report(file));
            Map<Elapsed, Culprit> ofPlay =
                    culprits(played.workload(file.toString()).orElseThrow());
            ofReport.keySet().retainAll(ofPlay.keySet());
            assertThat(ofPlay).as("seed %d", files.indexOf(file)).containsAllEntriesOf(ofReport);
            agreed.addAll(ofReport.values());
        }
        assertThat(agreed)
                .hasSizeGreaterThan(150)
                .map(Culprit::kind)
                .contains(Culprit.Kind.OP, Culprit.Kind.OUTSIDE, Culprit.Kind.LATE_CHIP);
    }

    @Test
    void theExtraTimeOfChipsThatWorkInParallelIsNotAddedUp() throws Exception {
        Path file = Profiles.ofCase("gap_and_slow_matmul");

        for (Workload workload :
                List.of(report(file), play(List.of(file)).workloads().getFirst())) {
            assertThat(culprits(workload).values())
                    .map(Culprit::phrase)
                    .containsExactly("85.00 ms more than usual outside ops");
        }
    }

    private Census play(List<Path> files) throws Exception {
        Path segments = folder.resolve("segments");
        Command.java(PlayEach.class, files).env("TTCENSUS_DIR", segments).run().succeeded();
        return SegmentFolders.read(segments);
    }

    private static Workload report(Path file) throws IOException {
        String json = Cli.run("report", file, "--format", "json").succeeded().out();
        return ReportJson.read(new StringReader(json), "report")
                .census()
                .workloads()
                .getFirst();
    }

    /** By the step's time, which is random to the nanosecond and so tells steps apart. */
    private static Map<Elapsed, Culprit> culprits(Workload workload) {
        return new HashMap<>(workload.log().slowestFirst().stream()
                .collect(Collectors.toMap(
                        StepRecord::time, step -> step.slow().orElseThrow().culprit())));
    }

    private static String randomRuns(Random random) {
        int chips = 1 << random.nextInt(3);
        double noise = new double[] {0.001, 0.05, 0.4}[random.nextInt(3)];
        double drift = random.nextInt(3) * 0.01;
        StringBuilder lines = new StringBuilder();
        for (int run = 1, runs = random.nextInt(30, 90); run <= runs; run++) {
            int stall = random.nextInt(8) == 0 ? random.nextInt(1, 8) : 0;
            int stalledChip = random.nextInt(chips);
            String stalledFamily = FAMILIES.get(random.nextInt(FAMILIES.size()));
            double[] extra = random.doubles(3, 2e6, 40e6).toArray();
            for (int chip = 0; chip < chips; chip++) {
                for (String family : FAMILIES) {
                    double nanos = 5e6 * (1 + drift * run) * random.nextDouble(1 - noise, 1 + noise);
                    boolean isStalled = family.equals(stalledFamily) && (chip == stalledChip || run % 2 == 0);
                    nanos += (stall & 1) != 0 && isStalled ? extra[0] : 0;
                    nanos += (stall & 2) != 0 && family.equals("AllGather") && chip != stalledChip ? extra[1] : 0;
                    long gap = (stall & 4) != 0 && family.equals("Add") ? (long) extra[2] : random.nextInt(100_000);
                    lines.append(Profiles.traced(family, chip, 8, (long) nanos, gap, "0," + run));
                }
            }
        }
        return lines.toString();
    }
}
