package io.ttcensus.agent.view.page;

import static io.ttcensus.agent.view.page.Browser.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import io.ttcensus.agent.daemon.Agent;
import io.ttcensus.agent.rig.Agents;
import io.ttcensus.agent.rig.Scrape;
import io.ttcensus.testing.Script;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What the live page says when it cannot get its figures. */
@Tag("long")
class ConnectionPageTest extends InBrowser {
    /** Of "hunter2". */
    private static final String HASH = "$2y$04$abcdefghijklmnopqrstuuV3duMsC0HpUex6N9qapiuOHHWkwRXVm";

    @TempDir
    Path folder;

    private volatile int status = 200;
    private volatile CompletableFuture<Boolean> mayAnswer = CompletableFuture.completedFuture(true);

    @BeforeEach
    void record() {
        Script.PLAIN.run(folder, "key 0 f g 1\nrecord 1 1\n");
    }

    @Test
    void behindAProxyPrefixItGivesTheCauseAndTheFiguresAgeAndRecovers() throws IOException {
        HttpServer proxy = HttpServer.create(new InetSocketAddress("127.0.0.1", 0), 0);
        try (Agent agent = Agents.start(folder)) {
            proxy.createContext("/host7/", exchange -> forward(exchange, agent.url()));
            proxy.start();
            String host = "127.0.0.1:" + proxy.getAddress().getPort();
            browser.open("http://" + host + "/host7" + WORKLOAD);
            eventually(() -> assertThat(browser.texts("#row-table td.name")).containsExactly("f/g"));

            browser.run("performance.clearResourceTimings()");
            mayAnswer = new CompletableFuture<>();
            assertSaid("The agent does not answer");
            assertThat(
                            browser.run(
                                    "return performance.getEntriesByType('resource').filter((each) => !each.responseStatus).length"))
                    .as("it speaks before it gives up on a request")
                    .isEqualTo(0L);
            mayAnswer.complete(true);
            eventually(() -> assertThat(browser.texts("#unreachable")).isEmpty());

            status = 502;
            assertSaid("A proxy cannot reach the agent (status 502).");
            // With a challenge, the browser holds the request for its dialog.
            status = 401;
            assertSaid("The agent asks for a user and a password");

            status = 200;
            browser.reopen();
            eventually(() -> assertThat(browser.texts("#row-table td.name")).containsExactly("f/g"));
            proxy.stop(0);
            assertSaid("Nothing answers at " + host + ": the agent has stopped");
        } finally {
            mayAnswer.complete(true);
            proxy.stop(0);
        }
    }

    @Test
    void aLinkWithAUserAndAPasswordOpensThePage(@TempDir Path settings) throws IOException {
        Path users = Files.writeString(settings.resolve("web.yml"), "basic_auth_users:\n  ann: " + HASH + "\n");
        try (Agent agent = Agents.start(Agents.options(folder, folder, 100, Optional.of(users)))) {
            browser.open(agent.url().replace("//", "//ann:hunter2@") + WORKLOAD);
            eventually(() -> assertThat(browser.texts("#row-table td.name")).containsExactly("f/g"));

            browser.find("#filter").sendKeys("x");
            assertThat(browser.address()).endsWith("&workload=w&filter=x");
            assertThat(browser.complaints()).isEmpty();
        }
    }

    private static void assertSaid(String cause) {
        eventually(() -> assertThat(browser.text("#unreachable"))
                .startsWith(cause)
                .containsPattern("These figures are \\d+ s old"));
        assertThat(browser.text("#status")).isEqualTo("Unreachable");
        assertThat(browser.texts("#row-table td.name")).containsExactly("f/g");
        assertThat(browser.find("main").getCssValue("opacity")).isEqualTo("1");
    }

    private void forward(HttpExchange exchange, String agent) throws IOException {
        try (exchange) {
            mayAnswer.join();
            HttpResponse<byte[]> reply =
                    Scrape.get(agent + exchange.getRequestURI().getPath().replace("/host7", ""));
            exchange.getResponseHeaders().put("Content-Type", reply.headers().allValues("content-type"));
            exchange.getResponseHeaders().add("WWW-Authenticate", "Basic realm=\"ttcensus\"");
            exchange.sendResponseHeaders(status, 0);
            exchange.getResponseBody().write(reply.body());
        }
    }
}
