package io.ttcensus.agent.adapters;

import static org.assertj.core.api.Assertions.assertThat;

import io.ttcensus.agent.daemon.Agent;
import io.ttcensus.agent.rig.Agents;
import io.ttcensus.agent.rig.Cli;
import io.ttcensus.agent.rig.Scrape;
import io.ttcensus.testing.GalaxyTree;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** Processes of the ttnn stand-in on a Galaxy. Each numbers its own chips from 0, and all share one workload. */
class GalaxyTest extends WithSdk {
    private GalaxyTree galaxy;

    @BeforeEach
    void layOutTheCards() throws IOException {
        galaxy = GalaxyTree.of(work.resolve("host"));
    }

    private void rank(Path root, String runtime, String visible, int chips, int... heldPlaces) {
        List<Path> held = IntStream.of(heldPlaces)
                .mapToObj(place -> root.resolve("dev/tenstorrent/" + GalaxyTree.node(place)))
                .toList();
        assertThat(python(hooked(PYTHON_SOURCES), PYTHON_SOURCES.resolve("rank.py"), chips, held)
                        .env("TTCENSUS_ROOT", root)
                        .env("TT_VISIBLE_DEVICES", visible)
                        .env("STAND_IN", runtime)
                        .run()
                        .succeeded()
                        .err())
                .doesNotContain("own numbers");
    }

    private JsonNode assertChips(List<Integer> counted, List<Integer> joined) {
        try (Agent agent = Agents.start(segments, galaxy.root())) {
            Scrape scrape = Scrape.of(agent.url());
            JsonNode workload = Cli.report(agent.url()).at("/workloads/0");

            assertThat(workload.at("/families/0/rows/0/devices").findValues("device"))
                    .extracting(JsonNode::asInt)
                    .isEqualTo(counted);
            assertThat(scrape.values("device_info")).hasSameSizeAs(joined);
            joined.forEach(place -> assertThat(
                            scrape.value("device_info", "device=" + place, "pci_address=" + GalaxyTree.address(place)))
                    .isEqualTo(1));
            assertThat(workload.at("/settings/placement/devices").valueStream())
                    .extracting(chip -> chip.at("/card/card").asInt())
                    .isEqualTo(joined.stream().map(GalaxyTree::node).toList());
            return workload;
        }
    }

    @Test
    void twoRanksAndTwoPodsEachGetTheirOwnCardsAndTheLimitsOfTheirBoard() throws IOException {
        rank(galaxy.root(), "batch", "8,0", 2);
        rank(galaxy.root(), "batch", GalaxyTree.address(31) + ",81:00.0", 2);
        rank(galaxy.pod("first", 5), "batch", "", 1);
        rank(galaxy.pod("second", 12, 27), "batch", "1", 1);

        JsonNode workload = assertChips(List.of(0, 5, 8, 16, 27, 31), List.of(0, 5, 8, 16, 27, 31));

        assertThat(workload.at("/limits/sentence").asString())
                .contains("galaxy-wormhole (1 GHz, 336 GB/s in 12 banks, 64 cores)");
    }

    @Test
    void theNodesThatAProcessHoldsShowWhatAnOlderRuntimeMeantByANumber() {
        rank(galaxy.root(), "ancient", "16,17", 2, 0, 1);

        assertChips(List.of(0, 1), List.of(0, 1));
    }

    @Test
    void anOlderRuntimesChipsHaveNoCardWhereTheirOrderIsNotCertain() {
        rank(galaxy.root(), "ancient", "0,24", 2);

        assertChips(List.of(0, 24), List.of());
    }

    @Test
    void aRemoteChipHasNoCard() throws IOException {
        rank(galaxy.pod("pod", 9), "batch", "", 2);

        assertChips(List.of(9, 109), List.of(9));
    }
}
