package io.ttcensus.agent.view;

import static org.assertj.core.api.Assertions.assertThat;

import io.ttcensus.agent.daemon.Agent;
import io.ttcensus.agent.rig.Agents;
import io.ttcensus.agent.rig.Cli;
import io.ttcensus.agent.rig.Profiles;
import io.ttcensus.agent.rig.Scrape;
import io.ttcensus.testing.Script;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** A part of a profile says which part it is, and where its variants are. */
class WindowTest {
    @TempDir
    Path folder;

    private Path profile() {
        return Profiles.write(
                folder,
                Profiles.op("Early", 1, 1000)
                        + Profiles.signpost("layer 100%20")
                        + Profiles.traced("Grid", 0, 8, 1000, 0, "0,1")
                        + Profiles.traced("Grid", 0, 8, 1000, 0, "0,2")
                        + Profiles.signpost("done")
                        + Profiles.op("Late", 1, 1000));
    }

    @ParameterizedTest
    @EnumSource(ReportFormat.class)
    void everyFormatNamesTheSignpostsAndSoDoesASavedReport(ReportFormat format) {
        Path saved = folder.resolve("saved.json");
        Cli.run("report", profile(), "--from", "layer 100%20", "--to", "done", "--output", saved)
                .succeeded();

        assertThat(Cli.run("report", saved, "--format", format).succeeded().out())
                .containsPattern("ops from signpost .{1,2}layer 100%20.{1,2} to signpost .{1,2}done");
    }

    @ParameterizedTest
    @ValueSource(strings = {"table", "json", "markdown", "junit", "html"})
    void soDoesEveryFormatOfAComparison(String format) {
        assertThat(Cli.run("diff", profile(), profile(), "--to", "done", "--format", format)
                        .succeeded()
                        .out())
                .containsIgnoringWhitespaces("ops from the start to signpost");
    }

    @Test
    void aVariantHasItsShapeInTheCodeItsNumberAndItsSignpost() throws IOException {
        Path padded = Files.writeString(
                folder.resolve("padded.csv"),
                Files.readString(Profiles.described())
                        .replace("layer,signpost", "layer 100%20,signpost")
                        .replace("32[32]", "32[1]"));
        Path saved = folder.resolve("saved.json");
        Cli.run("report", padded, "--output", saved).succeeded();

        assertThat(Cli.find(Cli.report(saved).at("/workloads/0/families"), "family", "Matmul")
                        .at("/rows/0/variants/0/description")
                        .asString())
                .startsWith("1×4096 (padded to 32×4096) BF16 × 4096×14336 BFP8")
                .endsWith("(ops 5, 6, after signpost \"layer 100%20\")");
    }

    @Test
    void aLiveVariantHasItsPlaceInAStep() {
        String op = "described cores=1%%20attributes=%s\nrecord 0.001 1\n";
        Script.PLAIN.run(
                folder,
                ("key 0 f g 1\n" + op.formatted("a") + "key 0 f g 1\n" + op.formatted("b")
                                + "record 0.001 1\nrecord-step 1 0.003\n")
                        .repeat(12));
        try (Agent agent = Agents.start(folder)) {
            JsonNode variant = JsonMapper.shared()
                    .readTree(Scrape.get(agent.url() + "/api/v1/census").body())
                    .at("/workloads/0/families/0/rows/0/variants/1");
            assertThat(variant.path("description").asString()).endsWith("(variant 2 of these, with other attributes)");
            assertThat(variant.path("place").asString()).isEqualTo("ops 2, 3 of a step");
        }
    }

    @Test
    void hostOpsThatOutweighTheCardsLeadTheReport() throws IOException {
        assertThat(Cli.run("report", Profiles.mostlyOnTheHost(folder)).out())
                .startsWith("Most of the time is on the host");
    }
}
