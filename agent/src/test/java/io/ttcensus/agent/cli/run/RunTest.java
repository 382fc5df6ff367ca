package io.ttcensus.agent.cli.run;

import static org.assertj.core.api.Assertions.assertThat;

import io.ttcensus.agent.cli.Main;
import io.ttcensus.agent.daemon.Agent;
import io.ttcensus.agent.rig.Agents;
import io.ttcensus.agent.rig.Cli;
import io.ttcensus.agent.rig.Launchers;
import io.ttcensus.agent.rig.Profiles;
import io.ttcensus.bindings.sdk.Bundle;
import io.ttcensus.testing.Command;
import io.ttcensus.testing.Script;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

class RunTest {
    private static final String RECORD = "printf 'key 0 f g 1\\nrecord 1 %s\\n' \"$1\" | \"$0\" >/dev/null";

    @TempDir
    Path segments;

    @TempDir
    Path folder;

    @Test
    void itReportsOnThatRunAloneWithItsChildrenWhileAnAgentServesEverything() throws Exception {
        Script.PLAIN.run(segments, "key 0 f g 1\nrecord 1 1000\n");
        Path output = folder.resolve("run.json");
        try (Agent agent = Agents.start(segments);
                Command.Running run = ttcensus(
                                "run",
                                "--workload",
                                "w",
                                "--output",
                                output,
                                "bash",
                                "-c",
                                RECORD + "; " + RECORD + "; echo --help; read -r; exit 7",
                                Script.PLAIN.program(),
                                5)
                        .start()) {
            Agents.scrapeUntil(
                    agent.url(),
                    scrape -> scrape.sum("descriptors_total") == 1010 && scrape.value("segments_live") == 0);
            Command.Result result = run.send("\n").finish();

            assertThat(result.status()).isEqualTo(7);
            assertThat(Cli.report(output).at("/source/exitStatus").asInt()).isEqualTo(7);
            assertThat(result.out()).isEqualTo("--help\n");
            assertThat(Profiles.rows(Cli.report(output))).containsExactly("f/g/1 10 10000000000");
            assertThat(Cli.report(output).at("/source/host").asString()).isNotEmpty();
            assertThat(segments).isDirectoryNotContaining("glob:**/.run-*");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"LC_ALL=C", "LANG=xx_XX.UTF-8"})
    void throughTheLauncherTheProgramGetsItsOwnArgumentsLocaleAndLimits(String locale) throws IOException {

        String show = "'echo \"$0 ${LC_ALL-unset} $(ulimit -Sn)\"' $'\\xc3\\xa9'";
        String launch = "unset LC_ALL LC_CTYPE LANG; export " + locale
                + "; ulimit -Sn 900; \"$0\" run --output \"$1\" sh -c " + show
                + " --speculative";

        assertThat(Command.of("bash", "-c", launch, Launchers.in(folder).ofPackage(), folder.resolve("out.json"))
                        .env("TTCENSUS_DIR", segments)
                        .env("TTCENSUS_ROOT", folder)
                        .run()
                        .succeeded()
                        .out())
                .isEqualTo("é " + (locale.startsWith("LC_ALL") ? "C" : "unset") + " 900\n");
    }

    @Test
    void aRunInsideARunCountsInBoth() {
        Command.Result result = ttcensus(
                        "run",
                        "--format=csv",
                        "--",
                        Command.javaWords(List.of(), Main.class),
                        "run",
                        "--format=csv",
                        "bash",
                        "-c",
                        RECORD,
                        Script.PLAIN.program(),
                        3)
                .run()
                .succeeded();

        assertThat(result.out().lines())
                .filteredOn(line -> line.contains(",f,g,1,3,"))
                .hasSize(2);
    }

    @ParameterizedTest
    @CsvSource({"TERM, 143", "HUP, 129", "USR1, 138"})
    void aSignalReachesTheProgramAndTheReportIsStillMade(String signal, int status) {
        try (Command.Running run = ttcensus("run", "--", Script.PLAIN.program()).start()) {
            Script.tell(run, "key 0 f g 1\nrecord 1 2\n");
            run.signal(signal);
            run.awaitExit();

            assertThat(run.finish().status()).isEqualTo(status);
            assertThat(run.out()).contains("2 clean descriptors");
        }
    }

    @Test
    void whatCannotWorkIsRefusedBeforeTheProgramStarts() {
        Path mark = folder.resolve("ran");

        Cli.assertRefused(
                ttcensus("run", "--output", folder.resolve("absent/run.json"), "touch", mark)
                        .run(),
                "cannot write",
                "no such file");
        Cli.assertRefused(
                ttcensus("run", "no-such-program").run(), "cannot start no-such-program (No such file or directory)");
        Cli.assertRefused(
                Command.of(
                                "bash",
                                "-c",
                                "exec \"$@\" $'\\xff'",
                                "-",
                                ttcensus("run", "touch", mark).words())
                        .env("TTCENSUS_DIR", segments)
                        .run(),
                "would be corrupted");
        assertThat(mark).doesNotExist();
    }

    @Test
    @Tag("long")
    void onTheDemoTheReplaysAreTracedToGdnDelta() {
        Path output = folder.resolve("demo.json");
        ttcensus("run", "--output", output, Command.javaWords(List.of(), Main.class), "demo-decode", "--tokens", 48)
                .run()
                .succeeded();

        assertThat(Cli.run("report", output).out())
                .contains("gdn/conv/256: 16 of 16 replays followed gdn/delta, which is to blame");
        assertThat(Cli.find(Cli.report(output).at("/workloads/0/families"), "family", "eltwise")
                        .at("/perToken/ops")
                        .asDouble())
                .isEqualTo(136);
    }

    @Test
    void theLadderBatchesTheDemoAndItsResultsStayTheSame() throws IOException {
        Command.Result result = ttcensus(
                        "ladder", "--family", "eltwise,typo", "--format", "json", Bundle.writeDemo(folder), 2)
                .run()
                .succeeded();
        JsonNode rows = Cli.parse(result.out()).at("/workloads/0/rows");

        assertThat(result.err()
                        .lines()
                        .filter(line -> line.contains("checksum"))
                        .toList())
                .hasSize(12)
                .containsOnly(Command.of(Bundle.writeDemo(folder), 2)
                        .env("TTCENSUS_DISABLE", 1)
                        .run()
                        .out()
                        .strip());
        assertThat(result.err()).contains("\"typo\" in --family matches no family");
        assertThat(rows.valueStream()).hasSize(5).allSatisfy(row -> {
            assertThat(row.path("family").asString()).isEqualTo("eltwise");
            assertThat(row.path("depths").findValuesAsString("depth")).containsExactly("1", "2", "4", "8");
            assertThat(row.has("roundTripSeconds") && row.has("perCopySeconds")).isTrue();
        });
    }

    @Test
    void theLadderNamesADepthBeyondTheQueueAndEndsWithThePriceWhichCanBeSaved() {
        String capped =
                "test $PN_TT_ELTWISE_CORES$PN_TT_DISPATCH$PN_TT_SPEC = 107 || exit; k=$((PN_TT_ONCARD_BATCH > 4 ? 4 : PN_TT_ONCARD_BATCH));"
                        + " printf 'key 0 f g 1\\nbatched %d\\nrecord %de-6 5\\nrecord-step 1 0.001\\n' $k $((60 + 25 * k)) | \"$0\"";
        Path saved = folder.resolve("ladder.json");

        Command.Result result = ttcensus(
                        "ladder",
                        "--family",
                        "f",
                        "--repeat",
                        2,
                        "--output",
                        saved,
                        "bash",
                        "-c",
                        capped,
                        Script.PLAIN.program())
                .env("PN_TT_SPEC", 7)
                .run()
                .succeeded();

        assertThat(result.err())
                .contains(
                        "setting PN_TT_ELTWISE_CORES=1 PN_TT_DISPATCH=0 PN_TT_PREFILL=0",
                        "your PN_TT_SPEC is kept",
                        "depth 1, round 2 of 2");
        assertThat(Cli.run("report", saved).succeeded().out().replaceAll("\\s+", " "))
                .contains(
                        "f/g/1 85.00 µs 110.0 µs 160.0 µs",
                        "f/g/1 60.00 µs 0 25.00 µs 0 good",
                        "Depth 8 is left out, since the program queued only 4",
                        "f 1 of 1 60.00 µs 5 300.0 µs 30.0% 225.0 µs with 4",
                        "5 descriptors a token, so 300.0 µs (30.0%) of a token",
                        "150.0 µs (15.0%) with 2, 225.0 µs (22.5%) with 4 at a time");
    }

    @Test
    void aLadderThatWouldReadAsFlatFailsWithItsCause() {
        Map.of(
                        "F",
                        "the filter matched nothing: \"F\" in --family matches no family (capitals matter",
                        "f",
                        "no batched bracket was seen")
                .forEach((family, cause) -> {
                    Command.Result result = ttcensus(
                                    "ladder",
                                    "--depths=1,2",
                                    "--family",
                                    family,
                                    "bash",
                                    "-c",
                                    RECORD,
                                    Script.PLAIN.program(),
                                    1)
                            .run();

                    assertThat(result.status()).isEqualTo(1);
                    assertThat(result.err()).contains(cause);
                });
        Cli.assertRefused(Cli.run("ladder", "true"), "--family");
        for (String list : List.of("", ",", " ")) {
            Cli.assertRefused(Cli.run("ladder", "--family", list, "true"), "at least one family");
        }
        Cli.assertRefused(Cli.run("ladder", "--family", "f", "--depths", "1,65", "true"), "1 to 64");
    }

    private Command ttcensus(Object... arguments) {
        return Command.java(Main.class, arguments).env("TTCENSUS_DIR", segments).env("TTCENSUS_ROOT", folder);
    }
}
