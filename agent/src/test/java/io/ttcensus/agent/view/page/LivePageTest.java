package io.ttcensus.agent.view.page;

import static io.ttcensus.agent.view.page.Browser.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.ttcensus.agent.daemon.Agent;
import io.ttcensus.agent.rig.Agents;
import io.ttcensus.agent.rig.Cli;
import io.ttcensus.bindings.sdk.Bundle;
import io.ttcensus.census.model.text.Units;
import io.ttcensus.testing.CapturedTree;
import io.ttcensus.testing.Command;
import io.ttcensus.testing.Script;
import java.io.IOException;
import java.nio.file.Path;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.openqa.selenium.Keys;
import tools.jackson.databind.JsonNode;

class LivePageTest extends InBrowser {
    @TempDir
    Path folder;

    @Test
    @Tag("long")
    void theDemoShowsTheFiguresOfItsJsonAndItsHangAndThenTheMeansThatThisMoved(@TempDir Path programs)
            throws IOException {
        try (Agent agent = Agents.start(folder);
                Command.Running demo = Command.of(Bundle.writeDemo(programs), 0)
                        .env("TTCENSUS_DIR", folder)
                        .start()) {
            String url = agent.url();
            browser.open(url + WORKLOAD);
            eventually(() -> assertThat(browser.text("#status")).isEqualTo("Running"));
            eventually(() -> assertThat(browser.text("#replays .causes")).contains("followed gdn/delta"));

            ProcessHandle decode = demo.process().toHandle();
            try {
                JsonNode hang = stopInAnOp(decode, url);
                String family = hang.path("family").asString();
                String where = "It hangs: " + family + "/\\S+ on chip " + hang.path("device")
                        + " has not ended after [\\d.]+ s\\.";
                eventually(() -> {
                    assertThat(browser.text("#status")).isEqualTo("Hung");
                    assertThat(browser.text("#hang")).matches(where);
                    assertDemoShown(Cli.report(url).at("/workloads/0"));
                });
                assertThat(Cli.run("report", url).out()).containsPattern(where);
                assertThat(Cli.run("top", url).out()).containsPattern(where);

                signal("CONT", decode);
                eventually(() -> {
                    assertThat(browser.texts("#hang")).isEmpty();
                    assertThat(browser.texts("#step-list .slow"))
                            .anyMatch(step ->
                                    step.contains(" in " + family + "/") || step.contains(" of " + family + "/"));
                    assertThat(browser.text(".token .slow-note")).endsWith("% is from slow steps");
                });
                assertThat(browser.complaints()).isEmpty();
            } finally {
                decode.destroyForcibly();
            }
        }
    }

    /** A signal may also find decode between two ops, and then it is tried again. */
    private static JsonNode stopInAnOp(ProcessHandle decode, String url) {
        Supplier<JsonNode> now = () -> Cli.report(url).at("/workloads/0/now");
        while (true) {
            signal("STOP", decode);
            eventually(() -> assertThat(now.get().path("state").asString()).isEqualTo("hung"));
            JsonNode hang = now.get().path("hang");
            if (hang.has("family")) {
                return hang;
            }
            signal("CONT", decode);
            eventually(() -> assertThat(now.get().path("state").asString()).isEqualTo("running"));
        }
    }

    private static void signal(String name, ProcessHandle process) {
        Command.of("bash", "-c", "kill -s $0 $1", name, process.pid()).run().succeeded();
    }

    private static void assertDemoShown(JsonNode workload) {
        assertThat(browser.texts("#headlines .figure"))
                .containsExactly(
                        "Hung",
                        time(workload, "/pace/tokenSeconds"),
                        time(workload, "/perToken/seconds"),
                        time(workload, "/perToken/recoveredSeconds"));
        assertThat(browser.text(".speed .note"))
                .startsWith(Units.number(workload.at("/pace/tokensPerSecond").asDouble()) + " while it ran");
        assertThat(browser.texts("#breakdown ol .time"))
                .isEqualTo(costliestFamilies(workload).stream()
                        .map(family -> time(family, "/perToken/seconds"))
                        .toList());
        // A busy machine can delay a first call enough to make it warm-up.
        assertThat(browser.texts("#breakdown .apart .time"))
                .isEqualTo(Stream.of(
                                "/perToken/warmUpSeconds", "/perToken/recoveredSeconds", "/pace/outsideSecondsPerToken")
                        .filter(part ->
                                !part.contains("warmUp") || workload.at(part).asDouble() > 0)
                        .map(part -> time(workload, part))
                        .toList());
        assertThat(browser.text("#replays .causes"))
                .isEqualTo(workload.at("/replayCauses/0/sentence").asString());
        assertThat(browser.texts("#replays tbody tr"))
                .hasSize(workload.path("incidents").size());
        assertLeversShown(workload);
        assertFitsShown(workload);
        assertRowsShown(workload);
    }

    @Test
    void anUpdateBringsThePresentRateAndDisturbsNothingThatTheReaderSet() {
        Script.PLAIN.run(folder, """
                key 0 f add 1
                record 0.001 1
                key 0 f add 2
                record 0.002 1
                key 0 f mul 1
                record 0.003 1
                record-step 1 1
                """, "TTCENSUS_WORKLOAD=m");
        Script.PLAIN.run(folder, "key 0 other g 1\nrecord 1 1\nrecord-step 1 1\n", "TTCENSUS_WORKLOAD=z");
        try (Agent agent = Agents.start(folder)) {
            browser.open(agent.url() + WORKLOAD);
            eventually(() -> assertThat(browser.texts("#row-table td.name")).containsExactly("other/g"));
            browser.find("#workload").sendKeys(Keys.ARROW_UP);
            browser.find("#filter").sendKeys("add");
            browser.find("button[value=tiles]").sendKeys(Keys.ENTER, Keys.ENTER);
            Object scrolled = browser.run("scrollTo(0, 120); return scrollY");

            Script.PLAIN.run(folder, "key 0 newest g 1\nrecord 1 1\n", "TTCENSUS_WORKLOAD=a");
            Script.PLAIN.run(folder, "key 0 f add 3\nrecord 0.003 1\nrecord-step 5 0.1\n", "TTCENSUS_WORKLOAD=m");
            eventually(() -> assertThat(browser.text(".speed dd")).isEqualTo("50 5.455 since the start"));

            assertThat(browser.texts("#row-table td:nth-child(2)")).containsExactly("1", "2", "3");
            assertThat(browser.run("return document.getElementById('workload').value"))
                    .isEqualTo("m");
            assertThat(browser.run("return document.activeElement.value")).isEqualTo("tiles");
            assertThat(browser.run("return scrollY")).isEqualTo(scrolled).isEqualTo(120L);
        }
    }

    @Test
    void withNoWorkloadItTellsHowToAttachOneAndShowsTheCards(@TempDir Path root) {
        CapturedTree tree = CapturedTree.of("healthy", root);
        try (Agent agent = Agents.start(folder, root)) {
            browser.open(agent.url());
            eventually(() -> {
                tree.beat();
                assertThat(browser.texts("#cards li"))
                        .contains("Card 1 n150 up chip 39.81 °C limit 75 °C power 14 W AI clock 500 MHz");
            });
            assertThat(browser.text("#empty")).contains("ttcensus sdk", "ttcensus play");

            tree.become("all-ones");
            eventually(() ->
                    assertThat(browser.text("#cards")).contains("all ones").doesNotContain("°C"));
            assertThat(browser.texts("#warnings li")).containsExactly("Card 0 is down.", "Card 1 is down.");
            assertThat(browser.texts("#attention-list .critical"))
                    .anyMatch(item -> item.startsWith("Card down Card 0 reads all ones"));
        }
    }
}
