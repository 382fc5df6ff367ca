package io.ttcensus.agent.cli.run;

import static org.assertj.core.api.Assertions.assertThat;

import io.ttcensus.agent.cli.Main;
import io.ttcensus.agent.rig.Cli;
import io.ttcensus.agent.rig.Profiles;
import io.ttcensus.testing.Command;
import io.ttcensus.testing.Script;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class HungRunTest {
    private static final String STEPS =
            "key 1 gdn conv 8\n" + "step-begin 1\nbegin 0\nend 0\nstep-end 1 1 0 0\n".repeat(20);

    @TempDir
    Path folder;

    @ParameterizedTest
    @CsvSource({"'step-begin 1,begin 0', gdn/conv/8 on chip 1 has not ended", "step-begin 1, a step has not ended"})
    @Tag("long")
    void aRunThatIsEndedWhileItHangsKeepsTheBaselineAndFailsTheGate(String open, String cause) throws Exception {
        Path base = folder.resolve("base.json");
        Cli.run("report", Profiles.ofCase("base"), "--output", base).succeeded();
        String before = Files.readString(base);

        Command.Result result = ended(base, STEPS + open.replace(',', '\n') + "\nsleep 2\n");

        Path failed = folder.resolve("base.failed.json");
        assertThat(result.err()).contains(cause, "since the program hung");
        assertThat(base).hasContent(before);
        assertThat(Cli.report(failed).at("/workloads/0/now/hang/sentence").asString())
                .contains(cause);
        for (String format : List.of("table", "json", "junit", "html")) {
            Command.Result gate = Cli.run("diff", base, failed, "--format", format);
            assertThat(gate.status()).isEqualTo(1);
            assertThat(gate.out()).contains("FAIL: ", "hung");
        }
        Command.Result reverse = Cli.run("diff", failed, base);
        assertThat(reverse.status()).isEqualTo(2);
        assertThat(reverse.err()).contains("the baseline " + failed + " hung");
    }

    @Test
    void anIdleServerThatIsStoppedHasNotFailedThoughAWorkerOnceDiedInAnOp() {
        Path output = folder.resolve("run.json");
        String dies = "printf 'key 1 gdn conv 8\\nbegin 0\\n' | \"$0\" >/dev/null; exec \"$0\"";

        ended(output, STEPS + "sleep 2\n", "bash", "-c", dies);

        assertThat(Cli.report(output).at("/workloads/0/now").isMissingNode()).isTrue();
        Cli.run("diff", output, output).succeeded();
    }

    private Command.Result ended(Path output, String script, String... wrapper) {
        try (Command.Running run = Command.java(
                        Main.class, "run", "--output", output, "--", List.of(wrapper), Script.PLAIN.program())
                .env("TTCENSUS_DIR", folder.resolve("segments"))
                .env("TTCENSUS_ROOT", folder)
                .start()) {
            Script.tell(run, script);
            run.signal("TERM");
            run.awaitExit();
            return run.finish();
        }
    }
}
