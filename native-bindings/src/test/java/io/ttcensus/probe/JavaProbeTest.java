package io.ttcensus.probe;

import static org.assertj.core.api.Assertions.assertThat;

import io.ttcensus.census.model.Loss;
import io.ttcensus.census.model.StepOps;
import io.ttcensus.census.model.Tally;
import io.ttcensus.census.model.Workload;
import io.ttcensus.testing.Command;
import io.ttcensus.testing.SegmentFolders;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class JavaProbeTest {
    @TempDir
    Path segments;

    static final class Decode {
        public static void main(String[] arguments) {
            Probe.setWorkload("jvm", null);
            Descriptor conv = Probe.descriptor(2, "gdn", "conv", 256);
            conv.record(738.2e-6);
            conv.recordRecovered(4502e-6, 1);
            try (Span span = conv.begin()) {
                span.rearm();
            }
            try (Span span = conv.begin()) {
                span.fail();
            }
            try (Span span = conv.begin()) {
                span.cancel();
            }
            CompletableFuture.runAsync(conv.begin()::close).join();
            Probe.descriptor(0, "gdn", "conv", -5).record(1);
            Probe.recordLost("source_lost", 3);
            Probe.step(1);
            Probe.recordStep(2, 0.05);

            Descriptor add = Probe.descriptor(0, "eltwise", "add", 128);
            Iterator<Boolean> answers = List.of(false, true, false, false).iterator();
            Descriptor.Submit<RuntimeException> submit = copies -> {
                System.out.print(copies + " ");
                return answers.next();
            };
            System.out.println(add.submit(submit, () -> {}, 1));
            System.out.println(add.submit(submit, () -> {}, 1));
            try {
                add.submit(submit, () -> {}, 1);
            } catch (RuntimeException e) {
                System.out.println("threw");
            }
        }
    }

    @Test
    void aJavaProgramRecordsThroughTheSameLibrary() throws Exception {
        Command.Result result = Command.java(Decode.class)
                .env("TTCENSUS_DIR", segments)
                .env("PN_TT_ONCARD_BATCH", 4)
                .run()
                .succeeded();

        Workload workload = SegmentFolders.read(segments).workload("jvm").orElseThrow();
        assertThat(result.out().lines()).containsExactly("4 4 true", "4 4 false", "4 threw");
        assertThat(workload.tallies().entrySet())
                .map(deviceKey -> "%s %d %d: %d %d %d %d"
                        .formatted(
                                deviceKey.getKey().key(),
                                deviceKey.getKey().device(),
                                deviceKey.getKey().depth(),
                                deviceKey.getValue().ops(),
                                deviceKey.getValue().recoveredOps(),
                                deviceKey.getValue().rearms(),
                                deviceKey.getValue().failedOps()))
                .containsExactly("gdn/conv/256 2 1: 2 2 2 1", "eltwise/add/128 0 4: 0 1 2 2");
        assertThat(workload.losses().counts()).isEqualTo(Map.of(Loss.ZERO_TILES, 1L, Loss.SOURCE_LOST, 3L));
        assertThat(workload.steps().tokens()).isEqualTo(3);
    }

    static final class DescribedDecode {
        public static void main(String[] arguments) {
            Descriptor matmul = Probe.descriptor(1, "matmul", "-", 128);
            matmul.described("cores=64 note=µ").record(2e-6);
            matmul.described("cores=8").submit(copies -> true, () -> {}, 0);
            matmul.record(1e-6);
        }
    }

    @Test
    void aDescribedOpCountsInItsVariantAndItsRow() throws Exception {
        Command.java(DescribedDecode.class).env("TTCENSUS_DIR", segments).run().succeeded();

        Workload workload = SegmentFolders.read(segments).workloads().getFirst();
        assertThat(workload.total().ops()).isEqualTo(3);
        assertThat(workload.variants().entrySet())
                .map(variant ->
                        variant.getKey().spec() + ": " + variant.getValue().ops())
                .containsExactly("cores=64 note=µ: 1", "cores=8: 1");
    }

    @Test
    void withoutItsLibraryTheProgramRunsTheSameAndIsToldOnce() {
        Command.Result result = Command.java(List.of("-Djava.io.tmpdir=" + segments.resolve("absent")), Decode.class)
                .env("TTCENSUS_DIR", segments)
                .run()
                .succeeded();

        assertThat(result.out().lines()).containsExactly("1 1 true", "1 1 false", "1 threw");
        assertThat(result.err()).containsOnlyOnce("ttcensus: not recording");
    }

    static final class StalledDecode {
        public static void main(String[] arguments) {
            Descriptor matmul = Probe.descriptor(1, "matmul", "-", 128);
            for (int step = 0; step < 30; step++) {
                matmul.recordAt(0.001, step == 20 ? 0.72 : 0.02, 0);
                Probe.recordStep(1, step == 20 ? 0.73 : 0.03);
            }
        }
    }

    @Test
    void aStalledOpIsTheCulpritOfItsStep() throws Exception {
        Command.java(StalledDecode.class).env("TTCENSUS_DIR", segments).run().succeeded();

        assertThat(SegmentFolders.read(segments).workloads().getFirst().log().slowestFirst())
                .singleElement()
                .satisfies(step -> {
                    assertThat(step.slow().orElseThrow().culprit().phrase())
                            .isEqualTo("700.0 ms more than usual in matmul/-/128 on chip 1");
                    assertThat(step.ops()).map(StepOps.Op::startNanos).containsExactly(1_000_000L);
                });
    }

    static final class ThrowingDecode {
        public static void main(String[] arguments) {
            Descriptor add = Probe.descriptor(0, "eltwise", "add", 128);
            add.run(Span::rearm);
            int answer = add.call(_ -> 42);
            System.out.println(answer);
            try {
                add.run(_ -> {
                    throw new IOException("from run");
                });
            } catch (IOException e) {
                System.out.println(e.getMessage());
            }
            try {
                add.call(_ -> {
                    throw new AssertionError("from call");
                });
            } catch (AssertionError e) {
                System.out.println(e.getMessage());
            }
        }
    }

    @Test
    void codeThatThrowsCountsAsFailedAndItsExceptionPassesThrough() throws Exception {
        Command.Result result = Command.java(ThrowingDecode.class)
                .env("TTCENSUS_DIR", segments)
                .run()
                .succeeded();

        Tally total = SegmentFolders.read(segments).workloads().getFirst().total();
        assertThat(result.out().lines()).containsExactly("42", "from run", "from call");
        assertThat(List.of(total.ops(), total.recoveredOps(), total.failedOps()))
                .containsExactly(1L, 1L, 2L);
    }
}
