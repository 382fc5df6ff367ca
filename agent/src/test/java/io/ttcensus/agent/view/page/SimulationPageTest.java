package io.ttcensus.agent.view.page;

import static io.ttcensus.agent.view.page.Browser.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.ttcensus.agent.daemon.Agent;
import io.ttcensus.agent.rig.Agents;
import io.ttcensus.bindings.sdk.Bundle;
import io.ttcensus.testing.Command;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SimulationPageTest extends InBrowser {
    @Test
    void theFirstScreenSaysOnceThatTheDemoIsSimulated(@TempDir Path folder, @TempDir Path segments) throws IOException {
        Command.of(Bundle.writeDemoServer(folder), 1, 60, 50)
                .env("TTCENSUS_DIR", segments)
                .run()
                .succeeded();
        try (Agent agent = Agents.start(segments)) {
            browser.open(agent.url());

            eventually(() -> assertThat(browser.text("body")).containsOnlyOnce("This is a simulation"));
            assertThat(browser.complaints()).isEmpty();
        }
    }
}
