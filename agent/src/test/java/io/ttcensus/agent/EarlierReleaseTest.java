package io.ttcensus.agent;

import static org.assertj.core.api.Assertions.assertThat;

import io.ttcensus.agent.cli.Main;
import io.ttcensus.agent.rig.Agents;
import io.ttcensus.agent.rig.Cli;
import io.ttcensus.agent.rig.Frozen;
import io.ttcensus.agent.rig.Profiles;
import io.ttcensus.agent.rig.Scrape;
import io.ttcensus.testing.Command;
import io.ttcensus.testing.TestData;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

/** What a user built or stored with an earlier release works with this build's libraries and commands. */
@Tag("long")
class EarlierReleaseTest {
    private static final Path PROGRAM = TestData.project("agent/src/test/c/compatibility/every_call.c");
    private static final Path REPORT = Frozen.VERSION_1.resolve("report.json");
    private static final List<String> ROWS = List.of(
            "eltwise/add/4 8 534400",
            "eltwise/add/128 96 26649600",
            "eltwise/add/384 48 34214400",
            "gdn/delta/128 8 3280000",
            "gdn/conv/256 4 2952800",
            "reduce/sum/16 10 500000",
            "reduce/max/16 5 450000",
            "reduce/max/64 5 650000");

    @TempDir
    Path folder;

    private Path segments;
    private Path state;

    @BeforeEach
    void makeFolders() throws IOException {
        segments = Files.createDirectory(folder.resolve("segments"));
        state = Files.createDirectory(folder.resolve("state"));
    }

    @Test
    void theProgramCallsEveryFunctionOfTheFrozenHeader() throws IOException {
        List<String> declared = Pattern.compile("(?m)^\\w+ (ttc_\\w+\\()")
                .matcher(Files.readString(Frozen.VERSION_1.resolve("ttcensus.h")))
                .results()
                .map(match -> match.group(1))
                .toList();

        assertThat(declared).hasSize(15);
        assertThat(Files.readString(PROGRAM)).contains(declared);
    }

    @ParameterizedTest
    @ValueSource(strings = {"libttcensus.so", "libttcensus.a"})
    void aProgramCompiledWithTheFrozenHeaderIsCountedExactly(String library) {
        Path libraries = folder.resolve("sdk/lib");
        Path program = folder.resolve("program");
        Cli.run("sdk", libraries.getParent()).succeeded();
        Command.of(
                        List.of("cc", "-std=c11", "-Wall", "-Wextra", "-Werror", "-pthread", "-I", Frozen.VERSION_1),
                        List.of(PROGRAM, libraries.resolve(library), "-o", program))
                .run()
                .succeeded();
        Command.Result result = Command.of(program)
                .env("LD_LIBRARY_PATH", libraries)
                .env("TTCENSUS_DIR", segments)
                .env("PN_TT_ONCARD_BATCH", 4)
                .env("PN_TT_ONCARD_BATCH_FAMILY", "batched")
                .run();
        assertThat(result).isEqualTo(new Command.Result(0, "", ""));

        try (Command.Running agent = serve()) {
            Scrape scrape = Scrape.of(Agents.urlOf(agent));

            assertThat(counts(scrape, "family=spans", "function=add", "tiles=128"))
                    .containsExactly(5, 1, 2, 3);
            assertThat(counts(scrape, "family=submitted", "function=-", "tiles=16"))
                    .containsExactly(1, 1, 2, 2);
            assertThat(scrape.value("batched_brackets_total", "family=batched", "depth=4"))
                    .isEqualTo(1);
            assertThat(scrape.value("tokens_total", "workload=timed")).isEqualTo(2);
            assertThat(counts(scrape, "workload=timed")).containsExactly(6, 2, 4, 5);

            String told = "workload=told";
            assertThat(scrape.value("workload_info", told, "clock=kernel")).isEqualTo(1);
            assertThat(counts(scrape, told)).containsExactly(2, 1, 7, 0);
            assertThat(scrape.value("device_seconds_total", told, "device=3")).isEqualTo(0.75);
            assertThat(scrape.value("recovered_seconds_total", told)).isEqualTo(2);
            assertThat(scrape.value("batched_seconds_total", told, "depth=8")).isEqualTo(1.5);
            assertThat(Stream.of("steps_total", "tokens_total", "step_seconds_total")
                            .map(name -> scrape.value(name, told)))
                    .containsExactly(2.0, 64.0, 5.0);
            assertThat(scrape.value("invalid_samples_total", told, "reason=negative"))
                    .isEqualTo(1);
            assertThat(Stream.of("source_lost", "unjoined")
                            .map(reason -> scrape.value("dropped_samples_total", told, "reason=" + reason)))
                    .containsExactly(11.0, 13.0);
        }
    }

    /** The state has counted the segment already, so together they must not count twice. */
    @ParameterizedTest(name = "segment {0}, state {1}")
    @CsvSource({"true, false", "false, true", "true, true"})
    void theSegmentAndTheStateAreServedAndPassTheGateAgainstTheReport(boolean withSegment, boolean withState)
            throws IOException {
        if (withSegment) {
            Frozen.unpackSegments(Frozen.VERSION_1, segments);
        }
        if (withState) {
            restoreState(Frozen.VERSION_1);
        }

        try (Command.Running agent = serve()) {
            String url = Agents.urlOf(agent);
            Scrape scrape = Scrape.of(url);

            assertThat(counts(scrape, "workload=llama")).containsExactly(184, 4, 4, 1);
            assertThat(scrape.value("descriptor_seconds_total", "family=eltwise", "tiles=384"))
                    .isEqualTo(0.0342144);
            assertThat(scrape.value("tokens_total")).isEqualTo(2);
            assertThat(scrape.sum("segments_skipped_total")).isZero();
            assertThat(Profiles.rows(Cli.report(url))).containsExactlyInAnyOrderElementsOf(ROWS);

            JsonNode diff = Cli.parse(
                    Cli.run("diff", REPORT, url, "--format", "json").succeeded().out());
            assertThat(diff.at("/workloads/0/rows").valueStream())
                    .hasSameSizeAs(ROWS)
                    .allMatch(row -> row.required("change").asDouble() == 0);
        }
    }

    @Test
    void theStatesCopyOfAVanishedSegmentIsServed() throws IOException {
        Path frozen = Frozen.VERSION_1.resolve("with-copy");
        restoreState(frozen);
        Frozen.unpackSegments(frozen, Files.createDirectory(state.resolve("copies")));

        try (Command.Running agent = serve()) {
            assertThat(counts(Scrape.of(Agents.urlOf(agent)))).containsExactly(8, 1, 2, 0);
        }
    }

    @Test
    void theReportIsReadAndIsABaselineThatASlowerRunFails() throws IOException {
        assertThat(Profiles.rows(Cli.report(REPORT))).containsExactlyInAnyOrderElementsOf(ROWS);
        assertThat(Cli.run("report", REPORT).succeeded().out()).contains("llama", "eltwise/add/384", "712.8 µs");

        Path slower = Files.writeString(folder.resolve("slower.json"), """
                {"formatVersion": 1, "source": {"kind": "run", "name": "decode"}, "workloads": [
                  {"name": "llama", "clock": "host", "families": [
                    {"family": "eltwise", "rows": [{"function": "add", "tiles": 384, "ops": 48, "seconds": 0.0684288}]}]}]}
                """);
        Command.Result result = Cli.run("diff", REPORT, slower);
        assertThat(result.out()).contains("eltwise", "+100.0%");
        assertThat(result.status()).isEqualTo(1);
    }

    /** A state counts only in the boot that wrote it, so the copy is given this one's id. */
    private void restoreState(Path frozen) throws IOException {
        String boot =
                Files.readString(Path.of("/proc/sys/kernel/random/boot_id")).strip();
        Files.writeString(
                state.resolve("state.json"),
                Files.readString(frozen.resolve("state.json")).replace("\"frozen\"", '"' + boot + '"'));
    }

    private Command.Running serve() {
        return Command.java(
                        Main.class,
                        List.of("serve", "--listen", "127.0.0.1:0", "--root", folder),
                        List.of("--dir", segments, "--state-dir", state))
                .start();
    }

    /** Clean descriptors, replays, re-arms and failures. */
    private static List<Integer> counts(Scrape scrape, String... labels) {
        return Stream.of("descriptors", "recovered_descriptors", "rearms", "failed_descriptors")
                .map(name -> (int) scrape.sum(name + "_total", labels))
                .toList();
    }
}
