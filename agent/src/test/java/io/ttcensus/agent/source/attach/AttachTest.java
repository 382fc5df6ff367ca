package io.ttcensus.agent.source.attach;

import static io.ttcensus.agent.source.attach.Unprobed.tell;
import static org.assertj.core.api.Assertions.assertThat;

import io.ttcensus.agent.cli.Main;
import io.ttcensus.agent.daemon.Agent;
import io.ttcensus.agent.rig.Agents;
import io.ttcensus.agent.rig.Cli;
import io.ttcensus.agent.rig.Scrape;
import io.ttcensus.census.model.StepRecord;
import io.ttcensus.census.model.Workload;
import io.ttcensus.testing.Command;
import io.ttcensus.testing.SegmentFolders;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

/** Real uprobes, on real processes. */
@Tag("long")
class AttachTest {
    private static final int THREADS = 3;
    private static final double FIXED_SECONDS = 200e-6;
    private static final double TILE_SECONDS = 100e-6;

    private static Path program;

    @TempDir
    private Path segments;

    @BeforeAll
    static void build(@TempDir Path folder) throws IOException {
        Unprobed.assumeUprobes();
        program = Unprobed.withLibrary(Files.createDirectory(folder.resolve("with space")));
    }

    @Test
    void countsBetweenTwoMarksAreExactTheSlopeIsRecoveredAndTheChecksumIsUnchanged() {
        try (Agent agent = Agents.start(segments);
                Command.Running decode = Command.of(program).start()) {
            tell(decode, "b 2");
            tell(decode, "t 2");
            double[] ownSeconds;
            try (Command.Running attach = attach(decode.process().pid())) {
                tell(decode, "t 10");
                ownSeconds = Arrays.stream(
                                decode.err().lines().toList().getLast().split(" "))
                        .mapToDouble(nanos -> Long.parseLong(nanos) / 1e9)
                        .toArray();
                Agents.scrapeUntil(agent.url(), live -> live.sum("tokens_total") == 10);
                attach.signal("TERM");
                assertThat(attach.finish().succeeded().err())
                        .containsPattern("A probe pair costs [\\d.]+ .s on this host")
                        .contains("0 events lost");
            }
            tell(decode, "t 2");
            assertThat(decode.finish().succeeded().out()).isEqualTo(undisturbed("b 2", "t 2", "t 10", "t 2"));

            Scrape scrape = Agents.scrapeUntil(agent.url(), last -> last.sum("batched_brackets_total") == 10 * THREADS);
            assertTokens(scrape, 10);
            assertThat(scrape.sum("dropped_samples_total"))
                    .as("at most the call that each background thread was in")
                    .isLessThanOrEqualTo(2);
            assertCostLine(scrape, 10 * THREADS, ownSeconds);
        }
    }

    @Test
    void aHungCallShowsInFlightAndASecondAttachIsRefused(@TempDir Path folder) throws IOException {
        Path source = Files.writeString(folder.resolve("hang.c"), """
                #include <stdio.h>
                int submit(void) { return getchar() == EOF; }
                int main(void) { puts("ready"); fflush(stdout); getchar(); submit(); getchar(); }
                """);
        Path spec = Files.writeString(folder.resolve("spec.json"), """
                {"families": [{"submit": "submit", "success": 0, "family": "f", "function": "g", "tiles": 1}]}
                """);
        try (Agent agent = Agents.start(segments);
                Command.Running decode = Command.of(Unprobed.compile(folder.resolve("hang"), source))
                        .start()) {
            Unprobed.waitFor(decode, () -> decode.out().contains("ready"));
            Command attach = Command.java(
                            Main.class, "attach", "--pid", decode.process().pid(), "--spec", spec)
                    .env("TTCENSUS_DIR", segments);
            try (Command.Running first = attach.start()) {
                Unprobed.waitFor(first, () -> first.err().contains("recording;"));
                Cli.assertRefused(attach.run(), "count everything twice");

                decode.send("a");
                Agents.scrapeUntil(agent.url(), scrape -> scrape.sum("inflight_oldest_seconds", "family=f") > 0.1);
                decode.send("b");
                Scrape after = Agents.scrapeUntil(
                        agent.url(),
                        scrape -> scrape.sum("descriptors_total") > 0 && scrape.sum("inflight_oldest_seconds") == 0);
                assertThat(after.value("descriptors_total")).isEqualTo(1);
            }
        }
    }

    @Test
    void aStalledCallIsTheCulpritOfItsStepAndAnIdleSpellMakesNone(@TempDir Path folder) throws Exception {
        Path source = Files.writeString(folder.resolve("stall.c"), """
                #include <stdio.h>
                #include <unistd.h>
                int submit(int micros) { return usleep(micros); }
                void token(void) {}
                int main(void) {
                    puts("ready"); fflush(stdout); getchar();
                    for (int i = 0; i < 30; i++) {
                        usleep(i == 15 ? 1500000 : 0);
                        submit(i == 20 ? 500000 : 1);
                        token();
                    }
                }
                """);
        Workload workload = attachTo(source);
        StepRecord slowest = workload.log().slowestFirst().getFirst();

        assertThat(workload.steps().cpuWaitShare())
                .as("the recording thread's wait for a CPU is not the program's")
                .isEmpty();
        assertThat(slowest.slow().orElseThrow().culprit().phrase()).endsWith("more than usual in f/g/1 on chip 0");
        assertThat(slowest.ops()).singleElement().matches(op -> op.nanos() >= 500_000_000);
        assertThat(slowest.ops().hasStarts()).isTrue();
    }

    @Test
    void threadsThatOverlapOnOneChipDoNotHideTheTimeOutsideDescriptors(@TempDir Path folder) throws Exception {
        Path source = Files.writeString(folder.resolve("overlap.c"), """
                #include <pthread.h>
                #include <stdio.h>
                #include <unistd.h>
                pthread_barrier_t both;
                int submit(void) { pthread_barrier_wait(&both); return usleep(100000); }
                void token(void) {}
                void *helper(void *unused) { submit(); return unused; }
                int main(void) {
                    pthread_t other;
                    pthread_barrier_init(&both, NULL, 2);
                    puts("ready"); fflush(stdout); getchar();
                    token();
                    pthread_create(&other, NULL, helper, NULL);
                    submit();
                    pthread_join(other, NULL);
                    usleep(100000);
                    token();
                }
                """);

        assertThat(attachTo(source).steps().outsideTime().seconds()).isGreaterThanOrEqualTo(0.1);
    }

    /** Records a whole run of a program that has the functions submit and token. */
    private Workload attachTo(Path source) throws Exception {
        Path folder = source.getParent();
        Path spec = Files.writeString(folder.resolve("spec.json"), """
                {"token": "token",
                 "families": [{"submit": "submit", "success": 0, "family": "f", "function": "g", "tiles": 1}]}
                """);
        try (Command.Running decode =
                Command.of(Unprobed.compile(folder.resolve("decode"), source)).start()) {
            Unprobed.waitFor(decode, () -> decode.out().contains("ready"));
            try (Command.Running attach = Command.java(
                            Main.class, "attach", "--pid", decode.process().pid(), "--spec", spec)
                    .env("TTCENSUS_DIR", segments)
                    .env("TTCENSUS_SCHEDSTAT", "/proc/thread-self/schedstat")
                    .start()) {
                Unprobed.waitFor(attach, () -> attach.err().contains("recording;"));
                decode.send("a").finish().succeeded();
                attach.finish().succeeded();
            }
        }
        return SegmentFolders.read(segments).workloads().getFirst();
    }

    /** Load can only lengthen a call, and the program timed each from outside, so these bounds hold on any machine. */
    private static void assertCostLine(Scrape scrape, int ops, double[] ownSeconds) {
        double[] least = new double[ownSeconds.length];
        for (int i = 0; i < least.length; i++) {
            int tiles = 8 * (i + 1);
            least[i] = ops * (FIXED_SECONDS + TILE_SECONDS * tiles);
            assertThat(scrape.value("descriptor_seconds_total", "function=add", "tiles=" + tiles))
                    .isBetween(least[i], ownSeconds[i]);
        }
        assertThat(scrape.value("fit_per_tile_seconds", "family=eltwise", "window=all"))
                .isBetween((least[2] - ownSeconds[0]) / ops / 16, (ownSeconds[2] - least[0]) / ops / 16);
        assertThat(scrape.value("recovered_seconds_total", "function=mul"))
                .as("the refused call, the re-arm and the replay")
                .isGreaterThan(ops * (3 * FIXED_SECONDS + 8 * TILE_SECONDS));
        assertThat(scrape.value("failed_seconds_total", "function=exp")).isGreaterThan(ops * FIXED_SECONDS);
    }

    private static void assertTokens(Scrape scrape, int tokens) {
        double each = tokens * THREADS;
        assertThat(scrape.value("tokens_total", "workload=decode")).isEqualTo(tokens);
        assertThat(scrape.values("descriptors_total", "function=add")).containsExactly(each, each, each);
        assertThat(scrape.sum("descriptors_total", "family=eltwise")).isEqualTo(3 * each);
        assertThat(scrape.value("recovered_descriptors_total", "function=mul")).isEqualTo(each);
        assertThat(scrape.value("rearms_total", "function=mul")).isEqualTo(each);
        assertThat(scrape.value("failed_descriptors_total", "function=exp")).isEqualTo(each);
        assertThat(scrape.value("descriptors_total", "family=gdn", "function=7", "tiles=2"))
                .isEqualTo(each);
        assertThat(scrape.value("device_descriptors_total", "family=gdn", "device=1"))
                .isEqualTo(each);
        assertThat(scrape.value("recovered_descriptors_total", "family=gdn")).isEqualTo(each);
        assertThat(scrape.value("rearms_total", "family=gdn")).isEqualTo(2 * each);
        assertThat(scrape.value("batched_brackets_total", "depth=4")).isEqualTo(each);
    }

    @Test
    void lostEventsAreCountedAndNoTimeSpansThem() {
        int calls = 100_000;
        try (Command.Running decode = started(Command.of(program));
                Command.Running attach = attach(decode.process().pid())) {
            attach.signal("STOP");
            tell(decode, "p " + calls);
            attach.signal("CONT");
            Unprobed.waitFor(attach, () -> attach.err().contains("some are lost"));
            decode.finish().succeeded();
            assertThat(attach.finish().succeeded().err()).contains("of the mean of poke/poke/1");

            Scrape scrape = recorded();
            double timed = scrape.value("descriptors_total", "family=poke");
            assertThat(timed).isStrictlyBetween(0.0, (double) calls);
            assertThat(2 * timed + scrape.value("dropped_samples_total", "reason=source_lost"))
                    .as("every entry and return is either timed or counted as lost")
                    .isEqualTo(2.0 * calls);
        }
    }

    @Test
    void killingAttachTakesTheBreakpointsAwayAndLeavesTheProgramRunning() throws IOException {
        try (Command.Running decode = started(Command.of(program))) {
            long pid = decode.process().pid();
            tell(decode, "b 2");
            byte[] code = libraryCode(pid);
            try (Command.Running attach = attach(pid)) {
                assertThat(libraryCode(pid)).isNotEqualTo(code);
                decode.send("t 5\n");
                attach.signal("KILL");
                assertThat(attach.finish().status()).isEqualTo(137);
            }
            assertThat(libraryCode(pid)).isEqualTo(code);
            assertThat(decode.finish().succeeded().out()).isEqualTo(undisturbed("t 0", "b 2", "t 5"));
        }
    }

    private static byte[] libraryCode(long pid) throws IOException {
        String[] range = Files.readAllLines(Path.of("/proc/" + pid + "/maps")).stream()
                .filter(line -> line.contains(" r-xp ") && line.endsWith("libcard.so"))
                .findFirst()
                .orElseThrow()
                .split("[- ]");
        try (RandomAccessFile memory = new RandomAccessFile("/proc/" + pid + "/mem", "r")) {
            long start = Long.parseLong(range[0], 16);
            byte[] code = new byte[(int) (Long.parseLong(range[1], 16) - start)];
            memory.seek(start);
            memory.readFully(code);
            return code;
        }
    }

    @Test
    void aProgramInItsOwnNamespacesIsFoundThoughItsFileIsHiddenAndDeleted(@TempDir Path folder) throws IOException {
        Path fixed = Unprobed.alone(folder.resolve("fixed"));
        Path hidden = Files.createDirectory(folder.resolve("hidden"));
        String script = "mount -t tmpfs none \"$1\" && cp \"$0\" \"$1/decode\" && exec \"$1/decode\"";
        try (Command.Running container = started(Command.of(
                "unshare", "--mount", "--pid", "--kill-child", "--mount-proc", "sh", "-c", script, fixed, hidden))) {
            long pid = container.process().children().findFirst().orElseThrow().pid();
            assertThat(hidden).isEmptyDirectory();
            Files.delete(Path.of("/proc/" + pid + "/root" + hidden + "/decode"));
            try (Command.Running attach = attach(pid)) {
                tell(container, "t 2");
                tell(container, "j 3");
                container.finish().succeeded();
                attach.finish().succeeded();
            }
            Scrape scrape = recorded();
            assertTokens(scrape, 2);
            assertThat(scrape.value("descriptors_total", "family=leap")).isEqualTo(1);
            assertThat(scrape.value("dropped_samples_total", "reason=unjoined"))
                    .as("three calls left by longjmp, and one with a null name")
                    .isEqualTo(4);
        }
    }

    @Test
    void runCatchesTheFirstCallInALibraryAndLeavesOutputAndStatusAlone(@TempDir Path folder) throws IOException {
        Path output = folder.resolve("report.json");
        try (Command.Running run = run("--output", output, "--", program, 7)) {
            Command.Result result = run.send("t 3\n").finish();
            assertThat(result.status()).isEqualTo(7);
            assertThat(result.out()).isEqualTo(undisturbed("t 3"));
            assertThat(result.err()).doesNotContain("still running");
        }
        JsonNode workload = Cli.find(Cli.parse(Files.readString(output)).path("workloads"), "name", "decode");
        assertThat(Cli.find(workload.path("families"), "family", "poke")
                        .path("ops")
                        .asInt())
                .as("the first statement of main")
                .isEqualTo(1);
        assertThat(Cli.find(workload.path("families"), "family", "eltwise")
                        .path("ops")
                        .asInt())
                .isEqualTo(3 * 3 * THREADS);
        assertTokens(recorded(), 3);
    }

    @Test
    void runPassesSignalsOnAndStillReports() {
        try (Command.Running run = run("--workload", "llama", "--", program)) {
            tell(run, "t 1");
            run.signal("TERM");
            run.awaitExit();
            assertThat(run.process().exitValue()).isEqualTo(143);
            assertThat(run.out() + run.err()).contains("llama", "eltwise", "ended with status 143");
        }
    }

    @Test
    void theSpecForTtMetalGivesStepsAndLetsAWaitThrow(@TempDir Path folder) {
        Path metal = Unprobed.compile(folder.resolve("metal"), Unprobed.SOURCES.resolve("metal.cpp"), "-lstdc++");

        Command.Result result = Command.java(
                        Main.class, "run", "--spec", Unprobed.PROJECT.resolve("examples/tt_metal.json"), metal)
                .env("TTCENSUS_DIR", segments)
                .run()
                .succeeded();

        Scrape scrape = recorded();
        assertThat(result.out()).contains("caught: the card is hung", "batch size is unknown", "tokens a second");
        assertThat(scrape.value("steps_total")).isEqualTo(9);
        assertThat(result.err()).doesNotContain("warning");
        assertThat(scrape.sum("dropped_samples_total") + scrape.sum("invalid_samples_total"))
                .isZero();
    }

    private Command.Running run(Object... words) {
        return Command.java(Main.class, "run", "--spec", Unprobed.SPEC, List.of(words))
                .env("TTCENSUS_DIR", segments)
                .start();
    }

    @Test
    void missingPrivilegeIsExplained() {
        try (Command.Running decode = started(Command.of("setpriv", "--bounding-set=-all", program))) {
            Command.Result result = Command.of(
                            List.of("setpriv", "--bounding-set=-all"),
                            Path.of(System.getProperty("java.home"), "bin", "java"),
                            List.of("--enable-native-access=ALL-UNNAMED", "-XX:TieredStopAtLevel=1"),
                            List.of("-cp", System.getProperty("java.class.path"), Main.class.getName()),
                            List.of("attach", "--pid", decode.process().pid(), "--spec", Unprobed.SPEC))
                    .env("TTCENSUS_DIR", segments)
                    .run();
            Cli.assertRefused(result, "permission denied", "run as root");
        }
    }

    private Scrape recorded() {
        try (Agent agent = Agents.start(segments)) {
            return Agents.scrapeUntil(
                    agent.url(), scrape -> scrape.sum("descriptors_total") + scrape.sum("steps_total") > 0);
        }
    }

    private static Command.Running started(Command command) {
        Command.Running decode = command.start();
        tell(decode, "t 0");
        return decode;
    }

    private Command.Running attach(long pid) {
        Command.Running attach = Command.java(Main.class, "attach", "--pid", pid, "--spec", Unprobed.SPEC)
                .env("TTCENSUS_DIR", segments)
                .start();
        Unprobed.waitFor(attach, () -> attach.err().contains("Ctrl-C detaches"));
        return attach;
    }

    private static String undisturbed(String... commands) {
        try (Command.Running decode = Command.of(program).start()) {
            return decode.send(String.join("\n", commands) + "\n")
                    .finish()
                    .succeeded()
                    .out();
        }
    }
}
