package io.ttcensus.agent.view.page;

import static io.ttcensus.agent.view.page.Browser.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.ttcensus.agent.daemon.Agent;
import io.ttcensus.agent.daemon.AgentOptions;
import io.ttcensus.agent.io.ListenAddress;
import io.ttcensus.agent.rig.Agents;
import io.ttcensus.agent.source.history.HistoryLimits;
import io.ttcensus.agent.source.ledger.Folders;
import io.ttcensus.testing.Command;
import io.ttcensus.testing.Script;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.openqa.selenium.Keys;

/** Which workload and span of time are shown, and that the address keeps what the reader chose. */
@Tag("long")
class ChoicesPageTest extends InBrowser {
    private static final String DECODE = """
            key 0 f add 1
            record 0.003 1
            key 0 f add 2
            record 0.002 1
            key 0 f mul 3
            record 0.001 1
            record-step 1 1
            """;

    @TempDir
    Path folder;

    @Test
    void theAddressHoldsTheViewAndBackUndoesEachChoice() {
        Script.PLAIN.run(folder, DECODE, "TTCENSUS_WORKLOAD=a&b=#c");
        Script.PLAIN.run(folder, "key 0 other g 1\nrecord 1 1\nrecord-step 1 1\n", "TTCENSUS_WORKLOAD=z");
        try (Agent agent = Agents.start(folder)) {
            browser.open(agent.url() + WORKLOAD);
            assertView("z", "", false, "1");
            browser.find("#workload").sendKeys(Keys.ARROW_UP);
            browser.find("button[value=tiles]").click();
            browser.find("#filter").sendKeys("add");
            browser.find("#logarithmic").sendKeys(Keys.SPACE);

            browser.reopen();
            assertView("a&b=#c", "add", true, "2", "1");

            // Past the blank page in between.
            browser.back();
            browser.back();
            browser.back();
            assertView("a&b=#c", "add", false, "2", "1");
            browser.back();
            assertView("a&b=#c", "", false, "3", "2", "1");
            browser.back();
            assertView("a&b=#c", "", false, "1", "2", "3");
            browser.back();
            assertView("z", "", false, "1");
            assertThat(browser.complaints()).isEmpty();
        }
    }

    @Test
    void theWorkloadThatDecodesIsShownWhicheverStartedLast() {
        Script.PLAIN.run(folder, "key 0 early g 1\nrecord 1 1\n", "TTCENSUS_WORKLOAD=m-other");
        try (Agent agent = Agents.start(folder)) {
            browser.open(agent.url() + WORKLOAD);
            assertView("m-other", "", false, "1");

            Script.PLAIN.run(folder, DECODE, "TTCENSUS_WORKLOAD=m");
            Script.PLAIN.run(folder, "key 0 f g 9\nrecord 1 1\nrecord-step 9 1\n", "TTCENSUS_WORKLOAD=m-prefill");
            Script.PLAIN.run(folder, "lost unjoined 1\n", "TTCENSUS_WORKLOAD=n-other");
            eventually(() -> assertThat(browser.run("return document.getElementById('workload').length"))
                    .isEqualTo(4L));
            assertView("m", "", false, "1", "2", "3");
            browser.reopen();
            assertView("m", "", false, "1", "2", "3");
            assertThat(browser.texts("#missing")).isEmpty();
        }
    }

    @Test
    void aWorkloadThatExpiresIsNotReplacedInSilence() {
        try (Command.Running first = Script.PLAIN.start(folder, "TTCENSUS_WORKLOAD=first");
                Command.Running second = Script.PLAIN.start(folder, "TTCENSUS_WORKLOAD=second");
                Agent agent = start(Duration.ofMillis(100), Duration.ofMillis(100))) {
            Script.tell(first, DECODE);
            Script.tell(second, "key 0 f g 9\nrecord 1 1\n");
            browser.open(agent.url() + WORKLOAD);
            assertView("first", "", false, "1", "2", "3");

            first.finish();
            assertView("second", "", false, "9");
            assertThat(browser.text("#missing")).contains("\"first\" is not here", "expired", "This is \"second\".");

            browser.open(agent.url() + "/#workload=third");
            eventually(() -> assertThat(browser.text("#missing")).contains("\"third\" is not here"));
        }
    }

    @Test
    void theRecentWindowLeavesOutWhatIsOlder() {
        try (Command.Running decode = Script.PLAIN.start(folder);
                Agent agent = start(Duration.ofSeconds(1), Duration.ZERO)) {
            Script.tell(decode, DECODE);
            browser.open(agent.url() + WORKLOAD);
            assertView("w", "", false, "1", "2", "3");

            browser.find("#window").sendKeys(Keys.ARROW_DOWN);
            eventually(() ->
                    assertThat(browser.text("#recent")).isEqualTo("This workload recorded nothing in the last 1 s."));
            assertThat(browser.texts("#missing, #empty")).isEmpty();
            eventually(() -> {
                Script.tell(decode, "key 0 late g 7\nrecord 0.001 1\n");
                assertThat(browser.texts("#row-table td:nth-child(2)")).containsExactly("7");
                assertThat(browser.text("#recent")).isEqualTo("These figures cover only the last 1 s.");
            });
            assertThat(browser.address()).contains("window=recent");

            browser.back();
            eventually(() ->
                    assertThat(browser.texts("#row-table td:nth-child(2)")).hasSize(4));
            assertThat(browser.text("#source")).contains("totals since counting began");
        }
    }

    private Agent start(Duration recent, Duration retain) {
        return Agents.start(new AgentOptions(
                new ListenAddress("127.0.0.1", 0),
                folder,
                Folders.amongSegments(folder),
                List.of(),
                folder,
                recent,
                retain,
                HistoryLimits.DEFAULT,
                100,
                Optional.empty(),
                false,
                Duration.ofMillis(20)));
    }

    private static void assertView(String workload, String filter, boolean logarithmic, String... tiles) {
        eventually(() -> {
            assertThat(browser.find("#workload").getDomProperty("value")).isEqualTo(workload);
            assertThat(browser.find("#filter").getDomProperty("value")).isEqualTo(filter);
            assertThat(browser.find("#logarithmic").isSelected()).isEqualTo(logarithmic);
            assertThat(browser.texts("#row-table td:nth-child(2)")).containsExactly(tiles);
        });
    }
}
