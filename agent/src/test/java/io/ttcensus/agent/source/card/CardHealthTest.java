package io.ttcensus.agent.source.card;

import static org.assertj.core.api.Assertions.assertThat;

import io.ttcensus.agent.report.Origin;
import io.ttcensus.agent.report.Report;
import io.ttcensus.agent.report.ReportJson;
import io.ttcensus.agent.rig.Cli;
import io.ttcensus.agent.rig.SavedJson;
import io.ttcensus.census.model.Census;
import io.ttcensus.testing.BusTree;
import java.io.IOException;
import java.io.StringReader;
import java.util.List;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

class CardHealthTest extends OnHealthyCards {
    @Test
    void aReportHasTheReadingsOfACardThatIsUp() throws IOException {
        rig.poll();

        assertThat(savedCards().get(1)).isEqualTo(Cli.parse("""
                {"card": 1, "up": true, "boardType": "n150", "temperatureCelsius": 39.812,
                 "temperatureLimitCelsius": 75.0, "powerWatts": 14.0, "aiClockHertz": 5e8, "sensorsUp": true}"""));
    }

    @Test
    void aCardThatIsDownHasItsFaultAndNoReadings() throws IOException {
        rig.poll();
        rig.tree.become("all-ones");
        rig.poll();

        assertThat(savedCards().get(0)).isEqualTo(Cli.parse("""
                {"card": 0, "up": false, "fault": "all_ones", "boardType": "p150a", "trouble": "down", "explanation":
                 "card 0 reads all ones, as a card that has left the PCIe bus does: reset it, or power-cycle the host"}"""));
    }

    @Test
    void aCardWithoutTtKmdIsNotedAndIsNoFault() throws IOException {
        new BusTree(root).addCard("0000:c1:00.0");
        rig.poll();

        JsonNode report = savedReport();
        assertThat(report.at("/source/cardsWithoutTtKmd")).isEqualTo(Cli.parse("[\"0000:c1:00.0\"]"));
        assertThat(report.at("/source/cardsNote").asString()).startsWith("1 card without tt-kmd");
        assertThat(report.at("/source/warnings")).isEmpty();
        assertThat(report.findValues("trouble")).isEmpty();
    }

    private JsonNode savedCards() throws IOException {
        return savedReport().path("cards");
    }

    private JsonNode savedReport() throws IOException {
        Origin origin = Origin.here(
                Origin.Kind.AGENT, "agent", rig.watcher.identities(), rig.watcher.health(), rig.watcher.withoutTtKmd());
        String json = SavedJson.of(new Report(new Census(List.of()), origin), false);
        assertThat(ReportJson.read(new StringReader(json), "saved").origin()).isEqualTo(origin);
        return Cli.parse(json);
    }
}
