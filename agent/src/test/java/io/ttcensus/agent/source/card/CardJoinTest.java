package io.ttcensus.agent.source.card;

import static io.ttcensus.testing.StepLines.repeat;
import static io.ttcensus.testing.StepLines.step;
import static org.assertj.core.api.Assertions.assertThat;

import io.ttcensus.agent.daemon.Agent;
import io.ttcensus.agent.rig.Agents;
import io.ttcensus.agent.rig.Cli;
import io.ttcensus.agent.rig.Launchers;
import io.ttcensus.agent.rig.Scrape;
import io.ttcensus.census.model.Board;
import io.ttcensus.testing.Command;
import io.ttcensus.testing.GalaxyTree;
import io.ttcensus.testing.Script;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** C programs on a Galaxy. Place 5 is card 21 at 0000:06:00.0. */
class CardJoinTest {
    private static final String STATED = "fact pci_addresses 4=0000:05:00.0%205=0000:06:00.0\n";
    private static final String USUAL = step(3, "4 mm 1", "4 add 1", "5 mm 1.3", "5 add 1.3");
    private static final String STALL = step(500, "4 mm 1", "4 add 1", "5 mm 498", "5 add 1.3");

    @TempDir
    Path segments;

    @TempDir
    Path work;

    private GalaxyTree galaxy;

    @BeforeEach
    void layOutTheCards() throws IOException {
        galaxy = GalaxyTree.of(work.resolve("host"));
    }

    /** Waits for two polls, since a poll shows its readings just before it notes them for the join. */
    private void awaitReadings(Agent agent) throws IOException {
        for (int megahertz : List.of(900, 1000)) {
            galaxy.setReadings(24, megahertz, 50);
            Agents.scrapeUntil(
                    agent.url(), each -> each.value("card_clock_hertz", "card=0", "clock=ai") == megahertz * 1e6);
        }
    }

    private static String words(Object... report) {
        return Cli.run(report).succeeded().out().replaceAll("\\s+", " ");
    }

    @Test
    void aCulpritHasItsCardAsItWasThenAndASlowChipAsItIsNowAlsoInASavedReportAndAfterARestart() throws IOException {
        String then = "on chip 5 (card 21 at 0000:06:00.0, 250 MHz, 88 °C)";
        String now = "Slow across its compute rows: chip 5 (card 21 at 0000:06:00.0, 800 MHz, 70 °C).";
        Path saved = work.resolve("saved.json");
        galaxy.setReadings(5, 250, 88);
        try (Agent agent = Agents.start(segments, galaxy.root());
                Command.Running decode = Script.PLAIN.start(segments)) {
            Script.tell(decode, STATED + repeat(60, USUAL) + STALL);
            galaxy.setReadings(5, 800, 70);
            awaitReadings(agent);
            Script.tell(decode, repeat(60, USUAL));
            Scrape scrape = Agents.scrapeUntil(agent.url(), each -> each.sum("steps_total") == 121);

            assertThat(scrape.values("card_workload_info"))
                    .as("from the stated addresses")
                    .hasSize(2);
            assertThat(words("report", agent.url())).contains(then, now);
            decode.finish().succeeded();
            Agents.scrapeUntil(agent.url(), each -> each.sum("segments_live") == 0);
            Cli.run("report", agent.url(), "--format", "json", "--output", saved)
                    .succeeded();
        }
        galaxy.setReadings(5, 500, 40);
        try (Agent agent = Agents.start(segments, galaxy.root())) {
            assertThat(List.of(
                            words("report", saved),
                            words("report", agent.url()),
                            words("report", agent.url(), "--since", "1h")))
                    .allSatisfy(report -> assertThat(report).contains(then, now));
        }
    }

    @Test
    void aProgramThatHoldsOneCardIsJoinedToItAndOneThatHoldsSeveralGetsOnlyTheirBoard() throws IOException {
        String op =
                "key 0 Matmul f 1\ndescribed in0=32x4096:BFLOAT16:DRAM%20out0=32x4096:BFLOAT16:DRAM\nrecord 0.001 9\n";
        try (Command.Running one = Script.PLAIN.start(segments, "TTCENSUS_WORKLOAD=one");
                Command.Running two = Script.PLAIN.start(segments, "TTCENSUS_WORKLOAD=two")) {
            Script.tell(one, op);
            Script.tell(two, op + op.replace("key 0", "key 1"));
            galaxy.hold(one.process().pid(), 5);
            galaxy.hold(two.process().pid(), 0, 1);
            try (Agent agent = Agents.start(segments, galaxy.root())) {
                Scrape scrape = Scrape.of(agent.url());

                assertThat(scrape.values("device_info")).hasSize(1);
                assertThat(scrape.value("device_info", "workload=one", "device=0", "pci_address=0000:06:00.0"))
                        .isEqualTo(1);
                assertThat(Cli.report(agent.url()).path("workloads"))
                        .hasSize(2)
                        .allSatisfy(workload -> assertThat(workload.at("/settings/placement/boards/0")
                                        .asString())
                                .isEqualTo("galaxy-wormhole"));
            }
        }
    }

    @Test
    void aChipNumberThatMeantTwoCardsHasNone() {
        Script.PLAIN.run(segments, STATED + USUAL).succeeded();
        Script.PLAIN
                .run(segments, "fact pci_addresses 5=0000:41:00.0%204=0000:05:00.0%206=0000:4\n" + USUAL)
                .succeeded();
        try (Agent agent = Agents.start(segments, galaxy.root())) {
            Scrape scrape = Scrape.of(agent.url());

            assertThat(scrape.values("device_info")).hasSize(1);
            assertThat(scrape.value("device_info", "device=4")).isEqualTo(1);
        }
    }

    @Test
    void aRunJoinsItsOwnProgramToTheCards() throws IOException {
        galaxy.setReadings(5, 250, 88);
        Path lines = Files.writeString(work.resolve("lines"), STATED + repeat(60, USUAL) + STALL);
        Path report = work.resolve("report.txt");

        Command.of(
                        Launchers.in(work).ofCheckout(),
                        "run",
                        "--output",
                        report,
                        "--",
                        "sh",
                        "-c",
                        "exec \"$0\" <\"$1\"",
                        Script.PLAIN.program(),
                        lines)
                .env("JAVA_HOME", System.getProperty("java.home"))
                .env("TTCENSUS_DIR", segments)
                .env("TTCENSUS_ROOT", galaxy.root())
                .run()
                .succeeded();

        assertThat(Files.readString(report).replaceAll("\\s+", " "))
                .contains("on chip 5 (card 21 at 0000:06:00.0, 250 MHz, 88 °C)");
    }

    @ParameterizedTest
    @CsvSource({
        "p100a, 0, p100a",
        "p150b, 0, p150",
        "p300c, 0, p300",
        "n300, 0, n300",
        "galaxy-blackhole, 0000047131831011, galaxy-blackhole",
        "galaxy-blackhole, 0000047331831011, galaxy-blackhole-c",
        "p100, 0,",
        "unknown, 0,"
    })
    void aBoardIsKnownByItsTypeAndSerialNumber(String type, String serial, String board) {
        assertThat(Board.ofCard(type, serial).map(Board::toString).orElse(null)).isEqualTo(board);
    }
}
