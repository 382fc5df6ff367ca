package io.ttcensus.agent.view;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.ttcensus.agent.rig.Cli;
import io.ttcensus.agent.rig.Golden;
import io.ttcensus.agent.rig.Profiles;
import io.ttcensus.testing.TestData;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

class FormatsTest {
    private static final Path SAMPLE = TestData.project("agent/src/test/resources/version-1/report.json");

    @TempDir
    Path folder;

    @ParameterizedTest
    @CsvSource({
        "table, report.txt",
        "markdown, report.md",
        "csv, report.csv",
        "folded, report.folded",
        "json, report.json"
    })
    void eachFormatIsItsGoldenOneOnStdoutAndInAFileOfThatEnding(String format, String name, @TempDir Path elsewhere)
            throws IOException {
        // With fewer losses than the sample has, so that its levers are priced.
        Path source = Files.writeString(
                elsewhere.resolve("source.json"),
                Files.readString(SAMPLE).replaceAll("(\"filtered\"|\"unjoined\"): \\d", "$1: 0"));
        Golden.assertMatches(
                name, Cli.run("report", source, "--format", format).succeeded().out());

        assertThat(Cli.run("report", source, "--output", folder.resolve(name))
                        .succeeded()
                        .out())
                .isEmpty();
        Golden.assertMatches(name, Files.readString(folder.resolve(name)));
        assertThat(folder.toFile().list()).containsExactly(name);
    }

    @Test
    void aUsersTextStaysTextInEveryFormat() {
        Path profile = Profiles.write(
                folder,
                Stream.of("=1+1", "@SUM(A1)", "-2+3", "1e5", "a;=b", "<img src=x>|[a](http://b)", "漢".repeat(20) + "😀")
                        .map(code -> Profiles.op(code, 1, 1000))
                        .collect(Collectors.joining()));

        assertThat(Cli.run("report", profile, "--format=csv").out())
                .contains(",'=1+1,-,", ",'@SUM(A1),", ",'-2+3,", ",'1e5,", ",a;'=b,");
        assertThat(Cli.run("report", profile, "--format=markdown").out())
                .contains("| \\<img src=x\\>\\|\\[a\\](http\\://b) |")
                .doesNotContain("@SUM");
        assertThat(Cli.run("report", profile, "--format=folded", "--workload=w").out())
                .contains("w;a:=b;-;1 tiles 1000\n");
        assertThat(Cli.run("report", profile).out().lines())
                .allMatch(line ->
                        line.length() + line.chars().filter(c -> c == '漢').count() <= 100);
    }

    @Test
    void anOutputNeverReplacesItsOwnSource() {
        Path profile = Profiles.write(folder, Profiles.op("A", 1, 1));

        Cli.assertRefused(Cli.run("report", folder, "--output", profile), "would overwrite the source");
    }

    @Test
    void inTheDeepSeekProfileTheImbalanceIsNamedAndNoChipIsSlow() {
        JsonNode workload = Cli.report(TestData.realProfile("bh_8xp150_deepseek_v3_d_p.csv"), "--steps", 1)
                .at("/workloads/0");
        JsonNode chips = workload.path("chips");

        assertThat(chips.path("devices").valueStream().map(chip ->
                        (int) (chip.path("secondsPerToken").asDouble() * 1e3)))
                .containsExactly(8, 8, 8, 8, 11, 11, 11, 11);
        assertThat(chips.path("devices").valueStream())
                .allMatch(chip -> chip.has("slowdown") && !chip.path("slow").asBoolean());
        assertThat(chips.path("differences").findValuesAsString("family")).containsExactly("RingJointSDPA");
        assertThat(workload.path("levers").findValuesAsString("lever"))
                .startsWith("collective")
                .doesNotContain("balance");
        assertThat(workload.at("/levers/0/target").asString()).isEqualTo("RingJointSDPA");
        assertThat(workload.at("/levers/0/savingSecondsPerToken").asDouble())
                .isCloseTo(chips.at("/differences/0/extraSeconds").asDouble(), withinPercentage(5));
    }

    @Test
    void aSplitFindsTheLinesThatAFamilyHides() throws IOException {
        String lines = Stream.of(1, 2, 3)
                .map(tiles -> Profiles.op("M", tiles, 1000 + 1000 * tiles).replaceAll("1\n", "LoFi\n")
                        + Profiles.op("M", 4 * tiles, 1000 + 36_000 * tiles).replaceAll("1\n", "HiFi4\n"))
                .collect(Collectors.joining());
        Path profile = Files.writeString(
                folder.resolve("ops.csv"), Profiles.HEADER.replace("PM IDEAL [ns]", "MATH FIDELITY") + lines);
        JsonNode workload = Cli.report(profile, "--split", "fidelity").at("/workloads/0");

        assertThat(workload.path("goodShare").toString())
                .isEqualTo("{\"byFamily\":0.0,\"byFunction\":0.0,\"bySplit\":1.0}");
        assertThat(Cli.find(workload.at("/split/groups"), "values", "HiFi4")
                        .at("/fit/perTileSeconds")
                        .asDouble())
                .isEqualTo(9e-6);
        Cli.assertRefused(Cli.run("report", profile, "--split", "cores"), "no column CORE COUNT");
        Cli.assertRefused(Cli.run("report", SAMPLE, "--split", "cores"), "is not a profile");
    }

    @Test
    void theTextAndTheJsonLeadWithTheSlowestChipAndNotWithTheSum() {
        String lead = "A token, on chip 0, the slowest of 2: 46 clean descriptors in 18.60 ms; 930.0 µs in batches;";
        JsonNode breakdown = Cli.report(SAMPLE).at("/workloads/0/breakdown");

        assertThat(Cli.run("report", SAMPLE).out().lines().toList().get(2)).startsWith(lead);
        assertThat(breakdown.path("sentence").asString()).startsWith(lead);
        assertThat(breakdown
                        .path("parts")
                        .valueStream()
                        .filter(part -> !part.path("kind").asString().equals("outside"))
                        .mapToDouble(part -> part.path("seconds").asDouble())
                        .sum())
                .isCloseTo(
                        Cli.report(SAMPLE)
                                .at("/workloads/0/chips/slowestSeconds")
                                .asDouble(),
                        within(1e-12));
    }
}
