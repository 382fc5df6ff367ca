package io.ttcensus.probe;

import static org.assertj.core.api.Assertions.assertThat;

import io.ttcensus.census.answers.Answers;
import io.ttcensus.census.model.Workload;
import io.ttcensus.testing.Command;
import io.ttcensus.testing.Script;
import io.ttcensus.testing.SegmentFolders;
import java.nio.file.Path;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Four threads each decode 25 tokens by themselves. A step is two ops that each sleep for a millisecond. */
class StreamsTest {
    private static final int THREADS = 4;
    private static final int STEPS = 25;

    @TempDir
    Path segments;

    @ParameterizedTest
    @CsvSource({"4, ends", "1, ends", "4, marks", "1, marks"})
    void eachThreadsStepsAreItsOwn(int chips, String way) throws Exception {
        Script.PLAIN.run(segments, "streams %d %d %d %s\n".formatted(THREADS, STEPS, chips, way));

        assertStepsAreTheirThreadsOwn();
    }

    static final class Decode {
        public static void main(String[] arguments) {
            try (ExecutorService threads = arguments[2].equals("virtual")
                    ? Executors.newVirtualThreadPerTaskExecutor()
                    : Executors.newCachedThreadPool()) {
                for (int thread = 0; thread < THREADS; thread++) {
                    Descriptor op = Probe.descriptor(thread % Integer.parseInt(arguments[0]), "f", "g", 1);
                    threads.execute(() -> decode(op, arguments[1].equals("marks")));
                }
            }
        }

        private static void decode(Descriptor op, boolean marks) {
            for (int token = 0; token < STEPS; token++) {
                if (marks) {
                    try (Step step = Probe.beginStep()) {
                        runOps(op);
                        step.end(1);
                    }
                } else {
                    runOps(op);
                    Probe.step(1);
                }
            }
        }

        private static void runOps(Descriptor op) {
            for (int i = 0; i < 2; i++) {
                try (Span _ = op.begin()) {
                    Thread.sleep(1);
                } catch (InterruptedException e) {
                    throw new IllegalStateException(e);
                }
            }
        }
    }

    @ParameterizedTest
    @CsvSource({"4, ends, virtual", "1, marks, virtual", "4, marks, platform"})
    void eachJavaThreadsStepsAreItsOwn(int chips, String way, String kind) throws Exception {
        Command.java(Decode.class, chips, way, kind)
                .env("TTCENSUS_DIR", segments)
                .run()
                .succeeded();

        assertStepsAreTheirThreadsOwn();
    }

    private void assertStepsAreTheirThreadsOwn() throws Exception {
        Workload workload = SegmentFolders.read(segments).workloads().getFirst();
        Answers answers = Answers.of(workload);

        assertThat(workload.steps().steps()).isEqualTo(THREADS * STEPS);
        // Steps that end before the streams have shown themselves cannot be told apart, and have no time.
        assertThat(workload.steps().durations().total()).isGreaterThan(THREADS * (STEPS - 3));
        assertThat(answers.pace().stepSeconds(10).orElseThrow()).isGreaterThan(0.00196);
        assertThat(answers.breakdown().sentence()).contains(": 2 clean descriptors");
    }
}
