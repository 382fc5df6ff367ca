package io.ttcensus.agent.view.page;

import static io.ttcensus.agent.view.page.Browser.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.ttcensus.agent.daemon.Agent;
import io.ttcensus.agent.rig.Agents;
import io.ttcensus.agent.rig.PlantedCpuWait;
import io.ttcensus.testing.Command;
import io.ttcensus.testing.Script;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The time that is not a descriptor's cost: warm-up, replays, failures and a busy host. */
class PartsPageTest extends InBrowser {
    @TempDir
    Path folder;

    @Test
    void familiesAndRowsAreRankedByAllOfTheirTimeAndDividedIntoItsParts() {
        openRecorded(folder, """
                key 0 plain f 1
                record 0.5 2
                key 0 eltwise add 32
                record 0.8 1
                record 0.1 7
                key 0 gdn conv 128
                recovered 2 1 1
                record-step 10 5
                """);

        assertThat(browser.texts("#breakdown .apart li"))
                .containsExactly(
                        "warm-up 80.00 ms 16.0%", "recovery 200.0 ms 40.0%", "outside descriptors 50.00 ms 10.0%");
        assertThat(browser.texts("#breakdown tr"))
                .containsExactly(
                        "family clean warm-up recovered in all",
                        "gdn 200.0 ms 200.0 ms",
                        "eltwise 70.00 ms 80.00 ms 150.0 ms");
        assertThat(browser.texts("#row-table tbody tr"))
                .containsExactly(
                        "gdn/conv 128 - 200.0 ms 0 44.4% 1 1",
                        "eltwise/add 32 100.0 ms 150.0 ms 0.8 33.3%", "plain/f 1 500.0 ms 100.0 ms 0.2 22.2%");
        assertThat(browser.complaints()).isEmpty();
    }

    @Test
    void failuresHaveAHeadlineAPartAndTheFirstLever() {
        openRecorded(folder, "key 0 gdn conv 128\nbegin 0\nsleep 0.05\nfail 0\nstep 1\n");

        String failed = browser.text("#breakdown .failed .time");
        assertThat(browser.text("#headlines .recovered"))
                .isEqualTo("Failed time a token " + failed + " 1 failure since the start");
        assertThat(browser.texts("#breakdown tr"))
                .containsExactly("family failed in all", "gdn " + failed + " " + failed);
        assertThat(browser.texts("#levers .name")).startsWith("end_failures");
    }

    @Test
    void aBusyHostIsNamedAndNoOpOrGapIsMarkedForIt() throws IOException {
        Path segments = folder.resolve("segments");
        PlantedCpuWait wait = new PlantedCpuWait(folder);
        String step = "key 0 f g 1\nrecord 0.001 1\nkey 0 f g 2\nrecord 0.002 1\nsleep %s\nstep 1\n";
        try (Command.Running decode = wait.startScript(segments)) {
            Script.tell(decode, step.formatted(0.012).repeat(30));
            wait.add(10);
            decode.send(step.formatted(0.9) + step.formatted(0.012)).finish().succeeded();
        }
        try (Agent agent = Agents.start(segments)) {
            openReportOf(agent.url(), folder);
        }

        assertThat(browser.text("#warnings")).contains("The host was busy");
        assertThat(browser.text("#families .heading .caution")).isEqualTo("noisy");
        browser.find("#step-list button").click();
        eventually(() -> assertThat(browser.text("#chosen-step h3")).contains("waiting for a CPU"));
        assertThat(browser.texts("#to-culprit, #step-key .recovery, #chosen-step .alarm"))
                .isEmpty();
        assertThat(browser.complaints()).isEmpty();
    }
}
