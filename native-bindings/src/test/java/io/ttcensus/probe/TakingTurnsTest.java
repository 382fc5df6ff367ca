package io.ttcensus.probe;

import static org.assertj.core.api.Assertions.assertThat;

import io.ttcensus.census.answers.Answers;
import io.ttcensus.census.model.Workload;
import io.ttcensus.testing.Command;
import io.ttcensus.testing.SegmentFolders;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Two threads act in a fixed order, so that no descriptor is running when a step ends. */
class TakingTurnsTest {
    private static final int ROUNDS = 20;

    /** A workload's name, and one round of its actions. Each action starts with the number of its thread. */
    private static final List<String> WORKLOADS = List.of(
            "lockstep 0op 1op 0step 1step",
            "lockstep-recorded 0op 1op 0record 1record",
            "lockstep-marked 0begin 1begin 0op 1op 0end 1end",
            "staggered 0begin 0op 1begin 0end 1op 1end",
            "pool 0op 0step 1op 1step",
            "pool-marked 0begin 0op 0end 1begin 1op 1end",
            "helpers 0op 1op 0step 0op 1op 1step",
            "shared-chip 0first 0second 1first 1second 0step 1step 0first 1first 1second 0replay 1step 0step");

    @TempDir
    static Path segments;

    static final class Decode {
        private static final Map<Integer, Step> OPEN = new HashMap<>();

        public static void main(String[] arguments) throws Exception {
            try (ExecutorService zero = Executors.newSingleThreadExecutor();
                    ExecutorService one = Executors.newSingleThreadExecutor()) {
                for (String workload : WORKLOADS) {
                    List<String> words = List.of(workload.split(" ", -1));
                    Probe.setWorkload(words.getFirst(), null);
                    for (int round = 0; round < ROUNDS; round++) {
                        for (String word : words.subList(1, words.size())) {
                            int thread = word.charAt(0) - '0';
                            (thread == 0 ? zero : one)
                                    .submit(() -> act(thread, word.substring(1)))
                                    .get(60, TimeUnit.SECONDS);
                        }
                    }
                }
            }
        }

        private static void act(int thread, String action) {
            switch (action) {
                case "op" -> Probe.descriptor(thread, "f", "g", 1).begin().close();
                case "step" -> Probe.step(1);
                case "record" -> Probe.recordStep(1, 1e-3);
                case "begin" -> OPEN.put(thread, Probe.beginStep());
                case "end" -> Objects.requireNonNull(OPEN.get(thread)).end(1);
                case "replay" -> Probe.descriptor(0, "f", "second", 1).run(Span::rearm);
                default -> Probe.descriptor(0, "f", action, 1).begin().close();
            }
        }
    }

    @BeforeAll
    static void decode() {
        Command.java(Decode.class).env("TTCENSUS_DIR", segments).run().succeeded();
    }

    @ParameterizedTest
    @ValueSource(strings = {"lockstep", "lockstep-recorded", "lockstep-marked", "staggered"})
    void aStreamsChipTakesPartOnlyInItsOwnSteps(String name) throws Exception {
        assertThat(workload(name).steps().steps()).isEqualTo(2 * ROUNDS);
        assertThat(workload(name).steps().byDevice().values()).hasSize(2).containsOnly((long) ROUNDS);
    }

    @ParameterizedTest
    @ValueSource(strings = {"pool", "pool-marked", "helpers"})
    void threadsThatShareOneDecodeAreNoStreams(String name) throws Exception {
        assertThat(workload(name).steps().byDevice().values()).hasSize(2).containsOnly(2L * ROUNDS);
    }

    @Test
    void aReplayIsNotBlamedOnAnotherStreamOfItsChip() throws Exception {
        assertThat(Answers.of(workload("shared-chip")).replayCauses())
                .singleElement()
                .satisfies(cause -> assertThat(cause.blames()).isEmpty());
    }

    private static Workload workload(String name) throws Exception {
        return SegmentFolders.read(segments).workload(name).orElseThrow();
    }
}
