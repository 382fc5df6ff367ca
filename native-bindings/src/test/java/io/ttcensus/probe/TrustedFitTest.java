package io.ttcensus.probe;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.ttcensus.census.fit.Family;
import io.ttcensus.census.fit.Fit;
import io.ttcensus.census.fit.Verdict;
import io.ttcensus.testing.Script;
import io.ttcensus.testing.SegmentFolders;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Simulated runs with a planted line go through the probe, each as a family of its own. */
class TrustedFitTest {
    private static final int RUNS = 300;
    private static final double JITTER = 0.02;

    @TempDir
    Path segments;

    private record Run(double fixed, double perTile, int[] widths, String lines) {
        static Run of(int seed, boolean isDisturbed) {
            Random random = new Random(seed * 7919L);
            double fixed = random.nextDouble(100e-6, 1000e-6);
            double perTile = random.nextDouble(1e-6, 20e-6);
            int[] widths =
                    random.ints(8, 512).distinct().limit(random.nextInt(3, 7)).toArray();
            int tokens = random.nextInt(12, 80);
            double firstCalls = isDisturbed && random.nextBoolean() ? 1 : 0;
            double stalls = isDisturbed && random.nextBoolean() ? random.nextDouble(0.05) : 0;
            double refusals = isDisturbed && random.nextBoolean() ? random.nextDouble(0.3) : 0;
            StringBuilder lines = new StringBuilder();
            for (int tiles : widths) {
                lines.append("key 0 run%d f %d\n".formatted(seed, tiles));
                for (int token = 0; token < tokens; token++) {
                    double seconds = (fixed + perTile * tiles) * (1 + JITTER * random.nextGaussian());
                    // From twice to a thousand times as long.
                    boolean isDelayed = random.nextDouble() < (token == 0 ? firstCalls : stalls);
                    seconds *= isDelayed ? Math.pow(10, random.nextDouble(0.31, 3)) : 1;
                    boolean isRefused = random.nextDouble() < refusals;
                    lines.append(
                            isRefused && random.nextBoolean()
                                    ? "begin 0\nfail 0\n"
                                    : "at -1 %.4g %d\n"
                                            .formatted(seconds + (isRefused ? 0.037 : 0), isRefused ? 1 : 0));
                }
            }
            return new Run(fixed, perTile, widths, lines.toString());
        }
    }

    @Test
    void noGoodLineIsFarFromThePlantedOneWhateverDisturbedItsRun() throws Exception {
        assertThat(goodLinesAmong(true)).isGreaterThan(RUNS / 3);
    }

    @Test
    void nearlyEveryUndisturbedRunGetsAGoodLine() throws Exception {
        assertThat(goodLinesAmong(false)).isGreaterThanOrEqualTo(RUNS * 95 / 100);
    }

    private int goodLinesAmong(boolean areDisturbed) throws Exception {
        List<Run> runs = IntStream.range(0, RUNS)
                .mapToObj(seed -> Run.of(seed, areDisturbed))
                .toList();
        Script.PLAIN.run(segments, runs.stream().map(Run::lines).collect(Collectors.joining()));
        List<Family> families =
                Family.allOf(SegmentFolders.read(segments).workloads().getFirst());

        int good = 0;
        for (int seed = 0; seed < RUNS; seed++) {
            Run run = runs.get(seed);
            if (families.get(seed).fit() instanceof Fit.Line line && line.verdict() == Verdict.GOOD) {
                good++;
                for (int tiles : run.widths) {
                    assertThat(line.secondsAt(tiles))
                            .as("seed %d at %d tiles", seed, tiles)
                            .isCloseTo(run.fixed + run.perTile * tiles, withinPercentage(10));
                }
            }
        }
        return good;
    }
}
