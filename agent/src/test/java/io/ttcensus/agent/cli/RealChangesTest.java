package io.ttcensus.agent.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.ttcensus.agent.rig.Cli;
import io.ttcensus.agent.rig.Profiles;
import io.ttcensus.testing.Command;
import io.ttcensus.testing.TestData;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The gate on real tuning, and on small profiles that once slipped past it. */
class RealChangesTest {
    @TempDir
    Path folder;

    @ParameterizedTest
    @CsvSource({
        "tuning/phi35_incumbent.csv, tuning/phi35_norm_sharded.csv",
        "perf-report/phi35_incumbent.csv, perf-report/phi35_norm_sharded.csv",
        "tuning/qwen32b_fused.csv, tuning/qwen32b_final.csv",
        "tuning/deepseek_E30.csv.gz, tuning/deepseek_E34.csv.gz",
        "tuning/deepseek_E30.csv.gz, tuning/deepseek_E32.csv.gz",
        "tuning/deepseek_E32.csv.gz, tuning/deepseek_E34.csv.gz"
    })
    void aWinPassesAndItsReverseFails(String before, String after) {
        Cli.run("diff", TestData.realProfile(before), TestData.realProfile(after))
                .succeeded();

        assertThat(Cli.run("diff", TestData.realProfile(after), TestData.realProfile(before))
                        .status())
                .isEqualTo(1);
    }

    @ParameterizedTest
    @CsvSource({
        "clock_wrap_base, clock_wrap, 0, as before",
        "custom_kernels_base, custom_kernels_new, 1, GenericOp/scale/2048  60.00 µs  100.0 µs",
        "renamed_base, renamed_new, 1, renamed: OptimizedConvNew → Conv2d"
    })
    void eachCaseIsJudged(String before, String after, int status, String words) {
        Command.Result result = Cli.run("diff", Profiles.ofCase(before), Profiles.ofCase(after));

        assertThat(result.status()).isEqualTo(status);
        assertThat(result.out()).contains(words);
    }

    @Test
    void theHeadlineSaysHowLittleWasCompared() {
        String shared = Profiles.op("A", 1, 60_000);
        Path before = Profiles.write(folder, shared + Profiles.op("B", 2, 40_000));
        Path after = Profiles.write(folder, shared + Profiles.op("C", 3, 40_000));

        assertThat(Cli.run("diff", before, after, "--format=markdown")
                        .succeeded()
                        .out()
                        .lines()
                        .findFirst())
                .hasValueSatisfying(headline -> assertThat(headline).contains("PASS", "60.0% of the time"));
        assertThat(Cli.run("diff", before, before).out()).doesNotContain("Compared");
    }

    @Test
    void otherHardwareIsWarnedOf() throws IOException {
        Path wormhole = Profiles.ofCase("renamed_base");
        Path blackhole = Files.writeString(
                folder.resolve("other.csv"), Files.readString(wormhole).replace("wormhole_b0", "blackhole"));

        assertThat(Cli.run("diff", wormhole, blackhole).err()).contains("hardware differs", "Wormhole", "Blackhole");
        assertThat(Cli.run("diff", wormhole, wormhole).err()).isEmpty();
    }
}
