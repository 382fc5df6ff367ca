package io.ttcensus.agent.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.ttcensus.agent.rig.Cli;
import io.ttcensus.testing.Command;
import io.ttcensus.testing.Script;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Batch settings and the name limit, from a real program through {@code run} to a saved report and {@code diff}. */
class SettingWarningsTest {
    private static final String STEM = "k".repeat(63);

    @TempDir
    Path folder;

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            4    | ,       | 1 | PN_TT_ONCARD_BATCH_FAMILY is ",", which names no family, so nothing is batched.
            128  | eltwise | 1 | is "128", which is not a whole number from 1 to 64. Nothing in w was batched.
            '4 ' | eltwise | 4 | is "4 ", which is not a whole number from 1 to 64. The batches in w had a depth of 4.
            16   | eltwise | 1 | is 16, which the runtime did not apply
            4    | eltwize | 1 | the nearest family seen is "eltwise"
            4    | ''      | 4 | every family may be batched
            """)
    @Tag("long")
    void aBatchSettingThatMisfiredIsOnStderrAndInTheSavedReport(String depth, String list, int copies, String warning) {
        String err = batching(depth, list, copies).err();

        assertThat(err.lines()).singleElement().asString().contains("warning: ", warning);
        assertThat(Cli.report(folder.resolve("run.json"))
                        .at("/workloads/0/notices")
                        .valueStream())
                .anyMatch(notice -> notice.asString().contains(warning));
    }

    @Test
    void batchSettingsThatWorkedAreNotMentioned() {
        assertThat(batching("4", "eltwise", 4).err()).isEmpty();
    }

    @Test
    void namesThatWereCutAreReportedByRunAndByDiff() {
        assertThat(twoKernels("whole.json", 255, 0.001).err()).isEmpty();
        assertThat(twoKernels("cut.json", 63, 0.001).err()).contains("Long names in w were cut to 63 bytes");

        assertThat(Cli.report(folder.resolve("whole.json")).at("/workloads/0/families/0/rows"))
                .hasSize(2);
        assertThat(Cli.run("diff", folder.resolve("cut.json"), folder.resolve("cut.json"))
                        .succeeded()
                        .err())
                .contains("cut to 63 bytes");
    }

    /** The settings of a run that was saved under the earlier default, and of a profile, which had none. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            "settings": {"started": "2026-01-01T00:00:00Z", "batchDepth": 1, "nameBytes": 63},
            ''
            """)
    @Tag("long")
    void aBaselineWithShorterNamesStillGatesTheRowsThatItMerged(String settings) throws IOException {
        Path base = Files.writeString(folder.resolve("base.json"), """
                {"formatVersion": 1, "source": {"kind": "run", "name": "decode"}, "workloads": [
                  {"name": "w", "clock": "host", %s "families": [
                    {"family": "f", "rows": [{"function": "%s", "tiles": 1, "ops": 200, "seconds": 0.2}]}]}]}
                """.formatted(settings, STEM));
        twoKernels("same.json", 255, 0.001);
        twoKernels("slower.json", 255, 0.002);

        Command.Result same = Cli.run("diff", base, folder.resolve("same.json")).succeeded();
        Command.Result slower = Cli.run("diff", base, folder.resolve("slower.json"), "--gate=rows", "--format=json");

        assertThat(same.err()).contains("compared by their first 63 bytes");
        assertThat(slower.status()).isEqualTo(1);
        assertThat(Cli.parse(slower.out()).at("/workloads/0/rows/0/change").asDouble())
                .isEqualTo(0.5);
        Cli.run("diff", folder.resolve("slower.json"), base).succeeded();
    }

    @Test
    void aWholeNameThatBeginsALongerOneIsNotMergedWithIt() {
        run("base.json", "key 0 f g 1\nrecord 1 1\nkey 0 f " + STEM + " 1\nrecord 1 1\n")
                .run()
                .succeeded();
        run("new.json", "key 0 f g 1\nrecord 1 1\nkey 0 f " + STEM + "a 1\nrecord 1 1\n")
                .run()
                .succeeded();

        Command.Result result =
                Cli.run("diff", folder.resolve("base.json"), folder.resolve("new.json"), "--format=json");

        assertThat(Cli.parse(result.out()).at("/workloads/0/added")).hasSize(1);
    }

    private Command.Result batching(String depth, String list, int copies) {
        return run("run.json", "key 0 eltwise add 1\nbatched " + copies + "\nrecord 1 1\n")
                .env("PN_TT_ONCARD_BATCH", depth)
                .env("PN_TT_ONCARD_BATCH_FAMILY", list)
                .run()
                .succeeded();
    }

    private Command.Result twoKernels(String output, int nameBytes, double secondsOfTheSecond) {
        return run(
                        output,
                        "key 0 f %1$sa 1\nrecord 0.001 100\nkey 0 f %1$sb 1\nrecord %2$s 100\n"
                                .formatted(STEM, secondsOfTheSecond))
                .env("TTCENSUS_NAME_BYTES", nameBytes)
                .run()
                .succeeded();
    }

    private Command run(String output, String lines) {
        return Command.java(
                        Main.class,
                        "run",
                        "--workload=w",
                        "--output",
                        folder.resolve(output),
                        "bash",
                        "-c",
                        "printf %s \"$1\" | \"$0\"",
                        Script.PLAIN.program(),
                        lines)
                .env("TTCENSUS_DIR", folder.resolve("segments"))
                .env("TTCENSUS_ROOT", folder);
    }
}
