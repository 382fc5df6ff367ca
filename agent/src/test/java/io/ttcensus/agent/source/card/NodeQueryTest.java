package io.ttcensus.agent.source.card;

import static java.util.Map.entry;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.ttcensus.testing.Command;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class NodeQueryTest extends OnHealthyCards {
    private static final String GRACE = "sys/module/tenstorrent/parameters/idle_power_down_grace_ms";

    @Test
    void aNodeIsOpenedOncePerBinding() throws IOException {
        assertThat(rig.run(12)).containsKey("card_node_info[0, 1e52:b140, 1e52:0040, 2]");
        assertThat(rig.opened).containsExactly(0, 1);

        Path link = rig.remove(rig.tree.card(0));
        rig.run(1);
        Files.move(link, rig.tree.card(0));
        rig.run(3);
        assertThat(rig.opened).containsExactly(0, 1, 0);
    }

    @Test
    void aWormholeIsOpenedOnlyAfterSixWatchedSecondsWithoutAHolder() throws IOException {
        rig.run(6);
        rig.holders(1, "0\n");
        rig.run(8);
        rig.holders(1, "");
        rig.run(6);
        assertThat(rig.opened).containsExactly(0);

        rig.run(1);
        assertThat(rig.opened).containsExactly(0, 1);
    }

    @ParameterizedTest
    @CsvSource({"30000, 31", "0, 1", "1500, 3", "nonsense, 6"})
    void theQuietTimeFollowsTheModulesParameter(String graceMillis, int seconds) {
        rig.tree.write(root.resolve(GRACE), graceMillis);
        rig.run(seconds);
        assertThat(rig.opened).containsExactly(0);

        rig.run(1);
        assertThat(rig.opened).containsExactly(0, 1);
    }

    @Test
    void loweringTheParameterDoesNotShortenAWaitThatHasBegun() {
        rig.run(1);
        rig.tree.write(root.resolve(GRACE), 0);
        rig.run(5);

        assertThat(rig.opened).containsExactly(0);
    }

    @Test
    void aNewNodeIsGivenTenSecondsToBecomeReadable() throws IOException {
        Path node = root.resolve("dev/tenstorrent/0");
        Files.delete(node);
        Files.delete(node.resolveSibling("1"));
        rig.run(9);
        assertThat(rig.opened).isEmpty();

        Files.createFile(node);
        rig.run(1);
        assertThat(rig.opened).containsExactly(0);
        rig.run(1);
        assertThat(rig.opened).containsExactly(0, 1);
    }

    @Test
    void timeInWhichNobodyLookedIsNotQuiet() {
        rig.run(1);
        rig.pass(60);
        rig.run(6);

        assertThat(rig.opened).containsExactly(0);
    }

    @Test
    void aWormholeWhoseHoldersAreUnknownIsNeverOpened() throws IOException {
        rig.remove(root.resolve("proc"));
        rig.run(12);

        assertThat(rig.opened).containsExactly(0);
    }

    @Test
    void aCardInResetIsNotOpenedUntilItIsBack() {
        rig.tree.become("in-reset");
        rig.run(8);
        assertThat(rig.opened).isEmpty();

        rig.tree.become("healthy");
        rig.run(1);
        assertThat(rig.opened).containsExactly(0, 1);
    }

    @Test
    void aCardWhoseNodeCannotBeOpenedIsStillExportedAndNotTriedAgain() {
        rig.openFailure = Optional.of(new IOException("Permission denied"));

        assertThat(rig.run(3)).contains(entry("card_up[0]", 1.0), entry("card_power_watts[0]", 41.0));
        assertThat(rig.metricsOf(0)).doesNotContain("node_info");
        assertThat(rig.opened).containsExactly(0);
        assertThat(rig.warnings).singleElement().asString().contains("card 0", "Permission denied");
    }

    @Test
    void theAnswerOfAnotherCardsNodeIsRefused() {
        rig.nodeAddress = Optional.of(Rig.WORMHOLE);
        rig.poll();

        assertThat(rig.metricsOf(0)).doesNotContain("node_info");
        assertThat(rig.warnings).singleElement().asString().contains(Rig.WORMHOLE, Rig.BLACKHOLE);
    }

    @Test
    void theRealWatcherHoldsNoFileOfACardBetweenPolls() throws IOException {
        try (CardWatcher watcher = CardWatcher.open(root, false, new CardJoin(1))) {
            await().pollDelay(Duration.ZERO).untilAsserted(() -> {
                watcher.poll();
                assertThat(Rig.scrape(watcher)).containsKeys("card_power_watts[0]", "card_power_watts[1]");
            });

            String files = Command.of(
                            "ls", "-l", "/proc/" + ProcessHandle.current().pid() + "/fd")
                    .run()
                    .out();
            assertThat(files).contains("->").doesNotContain(root.toRealPath().toString());
        }
    }
}
