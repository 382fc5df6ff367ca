package io.ttcensus.agent.view.page;

import static io.ttcensus.agent.view.page.Browser.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import io.ttcensus.agent.cli.Main;
import io.ttcensus.agent.daemon.Agent;
import io.ttcensus.agent.rig.Agents;
import io.ttcensus.agent.rig.Cli;
import io.ttcensus.agent.rig.Scrape;
import io.ttcensus.census.model.text.Units;
import io.ttcensus.testing.CapturedTree;
import io.ttcensus.testing.Command;
import io.ttcensus.testing.Script;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.openqa.selenium.Keys;
import tools.jackson.databind.JsonNode;

class LivePageTest extends InBrowser {
    @TempDir
    Path folder;

    @Test
    void theDemoShowsTheFiguresOfItsJsonAndGoesIdleWhenDecodeStops() {
        try (Command.Running demo = Command.java(
                        List.of("-Djava.io.tmpdir=" + folder, "-XX:TieredStopAtLevel=1"),
                        Main.class,
                        "demo",
                        "--listen",
                        "127.0.0.1:0",
                        "--root",
                        folder)
                .start()) {
            String url = Agents.urlOf(demo);
            browser.open(url);
            eventually(() -> assertThat(browser.text("#status")).isEqualTo("Running"));
            eventually(() -> assertThat(browser.text("#replays .causes")).contains("followed gdn/delta"));

            ProcessHandle decode = demo.process().children().findFirst().orElseThrow();
            try {
                Command.of("bash", "-c", "kill -s STOP $0", decode.pid()).run().succeeded();
                eventually(() -> {
                    assertThat(browser.text("#status")).isEqualTo("Idle");
                    assertDemoShown(Cli.report(url).at("/workloads/0"));
                });
                assertThat(browser.complaints()).isEmpty();
            } finally {
                decode.destroyForcibly();
            }
        }
    }

    private static void assertDemoShown(JsonNode workload) {
        assertThat(browser.texts("#headlines .figure"))
                .containsExactly(
                        "Idle",
                        time(workload, "/pace/tokenSeconds"),
                        time(workload, "/perToken/seconds"),
                        time(workload, "/perToken/recoveredSeconds"));
        assertThat(browser.text(".speed .note"))
                .isEqualTo(Units.number(workload.at("/pace/tokensPerSecond").asDouble()) + " while it ran");
        assertThat(browser.texts("#breakdown ol .time"))
                .isEqualTo(costliestFamilies(workload).stream()
                        .map(family -> time(family, "/perToken/seconds"))
                        .toList());
        assertThat(browser.texts("#breakdown .apart .time"))
                .containsExactly(
                        time(workload, "/perToken/recoveredSeconds"), time(workload, "/pace/outsideSecondsPerToken"));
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
        Script.PLAIN.run(folder, "key 0 other g 1\nrecord 1 1\n", "TTCENSUS_WORKLOAD=z");
        try (Agent agent = Agents.start(folder)) {
            browser.open(agent.url());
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
        }
    }

    @Test
    void behindAProxyPrefixItSaysWhenTheAgentIsUnreachableAndRecovers() throws IOException {
        Script.PLAIN.run(folder, "key 0 f g 1\nrecord 1 1\n");
        AtomicBoolean broken = new AtomicBoolean();
        HttpServer proxy = HttpServer.create(new InetSocketAddress("127.0.0.1", 0), 0);
        try (Agent agent = Agents.start(folder)) {
            proxy.createContext("/host7/", exchange -> {
                try (exchange) {
                    HttpResponse<byte[]> reply = Scrape.get(
                            agent.url() + exchange.getRequestURI().getPath().replace("/host7", ""));
                    exchange.getResponseHeaders()
                            .put("Content-Type", reply.headers().allValues("content-type"));
                    exchange.sendResponseHeaders(broken.get() ? 502 : 200, 0);
                    exchange.getResponseBody().write(reply.body());
                }
            });
            proxy.start();
            browser.open("http://127.0.0.1:" + proxy.getAddress().getPort() + "/host7/");
            eventually(() -> assertThat(browser.texts("#row-table td.name")).containsExactly("f/g"));

            broken.set(true);
            eventually(() -> assertThat(browser.text("#unreachable")).contains("unreachable", "502", "are from 2"));
            assertThat(browser.text("#status")).isEqualTo("Unreachable");
            assertThat(browser.texts("#row-table td.name")).containsExactly("f/g");

            broken.set(false);
            eventually(() -> assertThat(browser.texts("#unreachable")).isEmpty());
        } finally {
            proxy.stop(0);
        }
    }
}
