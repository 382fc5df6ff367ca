package io.ttcensus.probe;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.ttcensus.bindings.segment.SegmentContents;
import io.ttcensus.bindings.segment.SegmentDirectory;
import io.ttcensus.bindings.segment.SegmentFile;
import io.ttcensus.census.model.Census;
import io.ttcensus.census.model.Loss;
import io.ttcensus.census.model.Workload;
import io.ttcensus.testing.Command;
import io.ttcensus.testing.Script;
import io.ttcensus.testing.SegmentFolders;
import io.ttcensus.testing.TestData;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The probe takes only what it uses, and counts what it cannot record. */
class ConstrainedTest {
    private static Path program;

    @TempDir
    Path segments;

    @BeforeAll
    static void compile() throws Exception {
        program = Script.compile(
                TestData.project("native-bindings/src/test/c/constrained.c"),
                Path.of(Probe.class.getResource("sdk/lib/libttcensus.a").toURI()),
                "-Wl,--wrap=pthread_mutex_lock,--wrap=mremap");
    }

    @ParameterizedTest
    @ValueSource(strings = {"before", "after"})
    void mlockallPinsLittleWheneverItIsCalled(String when) throws Exception {
        Command.Result result = command("mlockall", when).run();
        assumeTrue(result.status() != 77, "this user may not lock enough memory");

        assertThat(Long.parseLong(result.succeeded().out().strip())).isBetween(100L, 2048L);
        assertThat(workload().total().ops()).isEqualTo(when.equals("after") ? 2000 : 1000);
    }

    @ParameterizedTest
    @ValueSource(longs = {512, 64})
    void underALimitOnAddressSpaceItTakesAtMostAnEighthAndCountsTheRest(long megabytes) throws Exception {
        Command.Result result = command("address-space", megabytes).run().succeeded();

        assertThat(Long.parseLong(result.out().strip())).isBetween(1024L, megabytes * 1024 / 8);
        assertThat(workload().total().ops()).isPositive();
        assertThat(workload().total().ops() + workload().losses().count(Loss.Kind.DROPPED))
                .isEqualTo(8 * 40_000);
    }

    @ParameterizedTest
    @CsvSource({"mremap, mremap refused", "memory, limit on address space"})
    void aRefusedMappingIsReportedOnceWithItsCause(String refused, String cause) throws Exception {
        String err = command("refused", refused).run().succeeded().err();

        assertThat(err).hasLineCount(1).contains(cause);
        assertThat(workload().total().ops() + workload().losses().count(Loss.Kind.DROPPED))
                .isEqualTo(1000);
    }

    @Test
    void noKeysFirstReplayOrFailureTakesALock() throws Exception {
        assertThat(command("replays").run().succeeded().out()).isEqualTo("1 0\n");

        assertThat(workload().total().recoveredOps()).isEqualTo(2000);
        assertThat(workload().total().failedOps()).isEqualTo(1000);
    }

    @ParameterizedTest
    @CsvSource({"wait, 10", "fork, 10", "exit, 0"})
    void samplesWithoutAFreeFileDescriptorAreCountedAndLaterOnesRecorded(String then, long recorded) throws Exception {
        String err = command("descriptors", then).run().succeeded().err();

        assertThat(err).hasLineCount(1).contains("no free file descriptor").doesNotContain("TTCENSUS_DIR");
        assertThat(workload().total().ops()).isEqualTo(recorded);
        assertThat(workload().losses().count(Loss.Kind.DROPPED)).isEqualTo(10);
    }

    @Test
    void theSamplesOfAWorkloadBeyondTheLimitAreDroppedAndBookedToNoOther() throws Exception {
        String each = "workload w%d NULL\nrecord 1e-3 1\nbegin 0\nend 0\nstep 1\n";
        Command.Result result = Script.PLAIN.run(
                segments,
                "key 0 f g 1\n"
                        + IntStream.rangeClosed(1, 257)
                                .mapToObj(each::formatted)
                                .collect(Collectors.joining())
                        + each.formatted(1) + "into late NULL\nrecord 1e-3 1\n");

        Census census = SegmentFolders.read(segments);
        assertThat(result.err()).hasLineCount(1).contains("256 workloads", "w255");
        assertThat(census.workloads()).hasSize(255).allSatisfy(workload -> {
            long times = workload.name().equals("w1") ? 2 : 1;
            assertThat(workload.total().ops()).isEqualTo(2 * times);
            assertThat(workload.steps().steps()).isEqualTo(times);
        });
        assertThat(census.workload("w255").orElseThrow().losses().count(Loss.TABLE_FULL))
                .isEqualTo(5);
    }

    @Test
    void whatAnExitedThreadLeftOpenIsNoHangAndCanStillBeEnded() throws Exception {
        try (Command.Running running = command("cancel").start()) {
            SegmentContents before = readAfter(running, "open");
            assertThat(before.open()).hasSize(1);
            assertThat(before.openSteps()).hasSize(1);

            SegmentContents cancelled = readAfter(running.send("\n"), "cancelled");
            assertThat(cancelled.open()).isEmpty();
            assertThat(cancelled.openSteps()).isEmpty();

            assertThat(readAfter(running.send("\n"), "ended").open())
                    .map(open -> open.deviceKey().key().function())
                    .containsExactly("open");
            assertThat(workload().total().ops()).isOne();
            assertThat(workload().steps().steps()).isOne();
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {-20, 100_000})
    void agesAreTrueForAProgramInATimeNamespace(int offsetSeconds) throws Exception {
        List<Object> shifted =
                List.of("unshare", "--map-root-user", "--time", "--monotonic", offsetSeconds, "--fork", "--kill-child");
        assumeTrue(Command.of(shifted, "true").run().status() == 0, "this user may not make a time namespace");

        long before = System.nanoTime();
        try (Command.Running running = Command.of(shifted, program, "cancel")
                .env("TTCENSUS_DIR", segments)
                .start()) {
            SegmentContents contents = readAfter(running, "open");
            assertThat(contents.open().getFirst().startNanos()).isBetween(before, System.nanoTime());
            assertThat(contents.openSteps().getFirst().startNanos()).isBetween(before, System.nanoTime());
        }
    }

    @Test
    void aPrivilegedProgramHonoursTtcensusDisable(@TempDir Path folder) throws Exception {
        Path privileged = Files.copy(Script.PLAIN.program(), folder.resolve("privileged"));
        List<Object> asNobody = List.of("setpriv", "--reuid=65534", "--regid=65534", "--clear-groups");
        Command.of("chmod", "755", folder).run().succeeded();
        assumeTrue(
                Command.of("setcap", "cap_net_raw+ep", privileged).run().status() == 0
                        && Command.of(asNobody, "true").run().status() == 0,
                "this user may not give a file capabilities");

        // A key of 0 shows that the probe is off, and asking for one makes no segment.
        for (String disable : List.of("0", "1")) {
            try (Command.Running running = Command.of(asNobody, privileged)
                    .env("TTCENSUS_DISABLE", disable)
                    .start()) {
                String key = running.send("key 0 f g 1\nprint-key\n")
                        .finish()
                        .succeeded()
                        .out();
                assertThat(key.equals("0\n")).isEqualTo(disable.equals("1"));
            }
        }
    }

    private Command command(Object... arguments) {
        return Command.of(program, List.of(arguments)).env("TTCENSUS_DIR", segments);
    }

    private Workload workload() throws Exception {
        return SegmentFolders.read(segments).workloads().getFirst();
    }

    private SegmentContents readAfter(Command.Running running, String word) throws Exception {
        await().pollInterval(Duration.ofMillis(10))
                .atMost(Duration.ofSeconds(60))
                .until(() -> running.out().contains(word));
        SegmentDirectory directory = new SegmentDirectory(segments);
        try (SegmentFile segment = directory.open(directory.list().iterator().next())) {
            return segment.read();
        }
    }
}
