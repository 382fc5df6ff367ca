package io.ttcensus.agent.view.page;

import static io.ttcensus.agent.view.page.Browser.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.ttcensus.agent.daemon.Agent;
import io.ttcensus.agent.rig.Agents;
import io.ttcensus.agent.rig.Cli;
import io.ttcensus.agent.rig.Scrape;
import io.ttcensus.testing.Command;
import io.ttcensus.testing.Script;
import io.ttcensus.testing.StepLines;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.openqa.selenium.Keys;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** An incident, worked from the first screen. The tests share one agent, and each has its own workloads. */
class HostPageTest extends InBrowser {
    /** The first op of the row is always the longer. */
    private static final String USUAL = StepLines.step(42, "0 attn 40", "0 attn 2");

    @TempDir
    static Path segments;

    private static Agent agent;

    @TempDir
    Path downloads;

    @BeforeAll
    static void start() {
        agent = Agents.start(segments);
    }

    @AfterAll
    static void stop() {
        agent.close();
    }

    @Test
    void aStallLeadsToItsTimelineAndItsDownloadAndBackReturns() throws IOException {
        Script.PLAIN.run(
                segments,
                onTheCard("<b>stalls") + USUAL.repeat(20) + StepLines.step(72, "0 attn 40", "0 attn 32") + USUAL);
        browser.open(agent.url());
        browser.emulate(390, "dark");
        follow("Stall <b>stalls");

        eventually(() -> assertThat(browser.text("#chosen-step .op"))
                .startsWith("The culprit. attn/g, 8 tiles on chip 0: 32.00 ms, from 40.00 ms"));
        eventually(() -> assertThat(browser.seesAll("#step h2, #get-step")).isTrue());
        List<JsonNode> events = JsonMapper.shared()
                .readTree(browser.download("#get-step", downloads, ".trace.json"))
                .path("traceEvents")
                .valueStream()
                .toList();
        assertThat(events)
                .filteredOn(event -> event.path("cat").asString().equals("step"))
                .hasSize(2);
        assertThat(events)
                .filteredOn(event -> event.path("args").has("culprit"))
                .singleElement()
                .satisfies(event -> assertThat(event.path("dur").asDouble()).isEqualTo(32_000));
        assertThat(browser.download("#get-trace", downloads, "stalls.trace.json"))
                .contains("slow step");
        String saved = browser.download("#get-html", downloads, ".html");

        browser.back();
        eventually(() -> assertThat(browser.text("#attention-list")).contains("<b>stalls"));
        assertThat(browser.run("return document.documentElement.scrollWidth - document.documentElement.clientWidth"))
                .isEqualTo(0L);
        browser.open(Files.writeString(downloads.resolve("saved.html"), saved).toUri() + "#workload=<b>stalls");
        assertThat(browser.text("#steps-note")).startsWith("1 of 22 steps was slow");
        assertThat(browser.complaints()).isEmpty();
    }

    @Test
    void aHangInAnotherWorkloadComesFirstAndLeavesATraceWhenItIsKilled() {
        Script.PLAIN.run(segments, USUAL + "recovered 0.5 1 1\n", "TTCENSUS_WORKLOAD=m");
        String hang = "It hangs: sdpa/f/64 on chip 3 has not ended";
        try (Command.Running prefill = Script.PLAIN.start(segments, "TTCENSUS_WORKLOAD=m-prefill")) {
            Script.tell(prefill, "key 3 sdpa f 64\nbegin 0\n");
            browser.open(agent.url());
            follow("Replays m");
            eventually(() -> assertThat(browser.seesAll("#replays .causes li")).isTrue());
            eventually(() -> assertThat(browser.text("#status")).isEqualTo("Hang elsewhere"));
            assertThat(browser.text("#hang a")).startsWith("m-prefill: " + hang);

            browser.back();
            eventually(() -> assertThat(browser.text("#attention-list li:first-child"))
                    .startsWith("Hung m-prefill")
                    .contains(hang));
            follow("Hung m-prefill");
            eventually(() -> assertThat(browser.text("#hang")).startsWith(hang));
            assertThat(browser.text("#status")).isEqualTo("Hung");
            prefill.process().destroyForcibly();
        }
        eventually(() ->
                assertThat(browser.text("#warnings")).contains("A process ended in a hang", "sdpa/f/64 on chip 3"));
        Script.PLAIN.run(segments, "fact times none\n" + USUAL, "TTCENSUS_WORKLOAD=m-prefill");
        eventually(() -> assertThat(browser.text("#warnings")).contains("no source of op times"));
        browser.find("#views [data-view=host]").click();
        eventually(() -> assertThat(browser.text("#attention-list li:first-child"))
                .startsWith("Ended in a hang m-prefill")
                .contains("sdpa/f/64 on chip 3"));
        assertThat(Cli.run("report", agent.url(), "--since", "1h", "--workload", "m-prefill")
                        .out())
                .contains("A process ended in a hang");
        assertThat(browser.complaints()).isEmpty();
    }

    @Test
    void anEntryOpensAsAReportAndTwoAsAComparison() throws IOException {
        Script.PLAIN.run(segments, onTheCard("a&b") + USUAL.repeat(20), "TTCENSUS_BUILD=old");
        browser.open(agent.url());
        browser.find("#views [data-view=history]").click();
        browser.find("#history-name").sendKeys("a&b", Keys.ENTER);
        eventually(() -> assertThat(browser.texts("#entries tbody tr"))
                .singleElement()
                .asString()
                .contains("old"));
        Script.PLAIN.run(
                segments,
                onTheCard("a&b") + StepLines.step(62, "0 attn 60", "0 attn 2").repeat(30),
                "TTCENSUS_BUILD=new");
        eventually(() ->
                assertThat(browser.texts("#entries tbody tr")).hasSize(2).noneMatch(line -> line.contains("running")));

        browser.find("#entries tr:last-child a").click();
        eventually(() -> assertThat(browser.text("#steps-note")).isEqualTo("none of 20 steps was slow"));
        assertThat(browser.text("#recent")).startsWith("These figures cover 2");
        browser.find("#step-list [value=typical]").click();
        eventually(() -> assertThat(browser.text("#chosen-step h3")).contains("42.00 ms"));
        browser.back();
        browser.back();
        eventually(() -> browser.find("#period").click());
        eventually(() -> assertThat(browser.text("#steps-note")).contains("of 50 steps"));
        browser.back();

        eventually(() -> assertThat(browser.texts("#entries tbody tr")).hasSize(2));
        browser.find("#entries tr:first-child input").sendKeys(Keys.SPACE);
        browser.find("#entries tr:last-child input").sendKeys(Keys.SPACE);
        browser.find("#compare").click();
        eventually(() -> assertThat(browser.texts(".waterfall li"))
                .startsWith("base 42.00 ms", "new 62.00 ms", "slower attn +20.00 ms"));
        assertThat(browser.download("a[download$='.html']", downloads, ".html"))
                .contains("FAIL: a regression")
                .doesNotContain("<nav");
        assertThat(browser.complaints()).isEmpty();

        browser.open(agent.url() + "/#entry=99999");
        eventually(() -> assertThat(browser.text("#refusal")).contains("no such entry"));
        browser.open(agent.url() + "/compare?base=99999&new=<b>");
        assertThat(browser.text("main")).contains("cannot be compared", "no such entry");
    }

    @Test
    void latencyFromBeforeThePageWasOpenedIsPlottedAndWhatRunsCanBeCompared() {
        try (Command.Running server = Script.PLAIN.start(segments, "TTCENSUS_WORKLOAD=server")) {
            Script.tell(server, USUAL);
            eventually(() -> assertThat(Scrape.of(agent.url()).text()).contains("\"server\""));
            Script.tell(
                    server,
                    "wait 2 0.01 0 0\n".repeat(10)
                            + "delivery 2 0.1 20 0\nwait 4 0.02 0.3 8000\ndelivery 4 0.32 4 0\n");
            browser.open(agent.url());
            follow("Users waited server");

            eventually(() -> assertThat(browser.seesAll("#latency h2, #trend")).isTrue());
            assertThat(browser.text("#gaps")).contains("a prefill of 8,000 prompt tokens held 4 users for 320.0 ms");
            assertThat(browser.texts("#phases li")).containsExactly("decode 18.9%", "prefill 81.1%");
            browser.find("#trend").sendKeys(Keys.END);
            assertThat(browser.text("#trend .readout")).containsPattern("over \\d+ waits; decode .* ms, prefill .* ms");
            browser.find("#curve").sendKeys(Keys.HOME);
            assertThat(browser.text("#curve .readout")).startsWith("2 users: 200 tokens a second");
            assertThat(Scrape.get(agent.url() + "/api/v1/history/diff?base=running:server&new=running:server")
                            .statusCode())
                    .isEqualTo(200);
            assertThat(browser.complaints()).isEmpty();
        }
    }

    /** On the host's clock, a busy machine would be blamed for a stall, and a comparison refused. */
    private static String onTheCard(String workload) {
        return "workload " + workload + " kernel\n";
    }

    /** Follows the item of the first screen that starts with these words. */
    private static void follow(String start) {
        eventually(() -> assertThat(browser.run("""
                const item = [...document.querySelectorAll("#attention-list a")]
                    .find((each) => `${each.children[0].textContent} ${each.querySelector("b")?.textContent}` === arguments[0]);
                item?.click();
                return Boolean(item);""", start)).isEqualTo(true));
    }
}
