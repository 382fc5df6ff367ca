package io.ttcensus.agent.source.card;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;

class PcieTrafficTest extends OnHealthyCards {
    private static final long RANGE = 1L << 32;

    @Test
    void aWrapIsCountedExactly() {
        counters(RANGE - 10, 500);
        assertThat(bytes()).isZero();

        counters(90, 600);
        assertThat(bytes()).isEqualTo(100 * 32);

        counters(1_900_000_090, 600);
        assertThat(bytes()).isEqualTo(1_900_000_100L * 32);
    }

    @Test
    void aFallThatTheLinkCannotExplainAddsNothingAndCountingResumes() {
        counters(1_000, 0);
        counters(2_000, 0);
        counters(5, 0);
        assertThat(bytes()).isEqualTo(1_000 * 32);

        counters(15, 0);
        assertThat(bytes()).isEqualTo(1_010 * 32);
    }

    @Test
    void aResetNearTheTopOfTheRangeIsBetrayedByAnotherCounter() {
        counters(RANGE - 1_000, 500);
        counters(5, 5);

        assertThat(bytes()).isZero();
    }

    @Test
    void everyUsedCounterFallingAtOnceIsAReset() throws IOException {
        for (Path file : PcieTraffic.files(rig.tree.card(0).resolve("pcie_perf_counters"))) {
            Files.writeString(file, "0\n");
        }
        counters(RANGE - 1_000, RANGE - 2_000);
        counters(5, 5);

        assertThat(bytes()).isZero();
    }

    @Test
    void aHeartbeatThatStartsAgainIsAReset() {
        counters(RANGE - 1_000, 0);
        rig.sensor(0, "tt_heartbeat", 1);
        counters(5, 0);

        assertThat(bytes()).isZero();
    }

    @Test
    void aFallAfterALongGapIsNotTakenForAWrap() {
        counters(1_000, 0);
        rig.pass(3);
        counters(5, 0);

        assertThat(bytes()).isZero();
    }

    @Test
    void totalsOutliveAResetADeathAndANewBinding() throws IOException {
        counters(RANGE - 2_000, 0);
        for (String capture : List.of("in-reset", "all-ones")) {
            counters(RANGE - 1_000, 0);
            rig.tree.become(capture);
            rig.poll();
            rig.tree.become("healthy");
            counters(5, 0);
            assertThat(bytes()).as(capture).isEqualTo(1_000 * 32);
        }

        Path link = rig.remove(rig.tree.card(0));
        rig.poll();
        Files.move(link, rig.tree.card(0));
        counters(700, 0);
        assertThat(bytes()).isEqualTo(1_000 * 32);
    }

    @Test
    void countersAloneRevealACardThatWasDeadAtProbe() throws IOException {
        rig.remove(rig.tree.card(0).resolve("device/hwmon"));
        counters(RANGE - 1, RANGE - 1);

        assertThat(rig.scrape()).containsKey("card_fault[0, all_ones]");
        assertThat(rig.metricsOf(0)).doesNotContain("pcie_bytes_total");
    }

    /** Sets the counter under test and one other, and polls a second later. */
    private void counters(long watched, long other) {
        Path folder = rig.tree.card(0).resolve("pcie_perf_counters");
        rig.tree.write(folder.resolve("mst_posted_wr_data_word_sent1"), watched);
        rig.tree.write(folder.resolve("slv_rd_data_word_sent0"), other);
        rig.run(1);
    }

    private double bytes() {
        return rig.scrape().get("card_pcie_bytes_total[0, 0000:01:00.0, mst_posted_wr_data_word_sent, 1]");
    }
}
