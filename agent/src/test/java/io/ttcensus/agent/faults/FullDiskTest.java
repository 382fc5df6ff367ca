package io.ttcensus.agent.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.ttcensus.agent.cli.Main;
import io.ttcensus.agent.report.HistoryEntry;
import io.ttcensus.agent.rig.Agents;
import io.ttcensus.agent.rig.Counters;
import io.ttcensus.agent.rig.Scrape;
import io.ttcensus.agent.source.remote.AgentClient;
import io.ttcensus.bindings.segment.SegmentDirectory;
import io.ttcensus.testing.Command;
import io.ttcensus.testing.Script;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The state's file system fills, or fails, while the segments' does not. */
class FullDiskTest {
    private static final String HUNDRED = "key 0 f g 1\nrecord 1 100\nstep 1\n";

    private final Counters counters = new Counters();

    @TempDir
    Path folder;

    @TempDir
    Path segments;

    @ParameterizedTest(name = "the store exists: {0}")
    @ValueSource(booleans = {true, false})
    @Tag("long")
    void servingGoesOnAKillLosesNothingAndAllIsSavedOnceThereIsRoom(boolean exists) throws IOException {
        try (SmallFileSystem disk = new SmallFileSystem(folder, "1m");
                Command.Running decode = Script.PLAIN.start(segments)) {
            Command serve = serve(disk);
            Script.tell(decode, HUNDRED);
            if (!exists) {
                disk.fill();
            }
            try (Command.Running agent = serve.start()) {
                String url = Agents.urlOf(agent);
                disk.fill();
                Script.PLAIN.run(segments, HUNDRED.repeat(2));
                Script.tell(decode, HUNDRED);
                assertThat(counters.awaitDescriptors(url, 400).value("collector_success", "collector=state"))
                        .isZero();
            }
            try (Command.Running agent = serve.start()) {
                String url = Agents.urlOf(agent);
                assertThat(counters.follow(Scrape.of(url)).sum("descriptors_total"))
                        .isEqualTo(400);
                decode.send(HUNDRED).finish().succeeded();
                counters.awaitDescriptors(url, 500);
                assertThat(new SegmentDirectory(segments).list()).hasSize(2);

                disk.free();
                await().until(() -> new SegmentDirectory(segments).list().isEmpty());
                assertThat(agent.err()).containsOnlyOnce("cannot save").doesNotContain("damaged", "ERROR", "\tat ");
            }
            try (Command.Running agent = serve.start()) {
                String url = Agents.urlOf(agent);
                assertThat(counters.follow(Scrape.of(url)).sum("descriptors_total"))
                        .isEqualTo(500);
                assertThat(AgentClient.fetchHistory(url + "/api/v1/history", Optional.empty()).entries().stream()
                                .mapToLong(HistoryEntry::steps)
                                .sum())
                        .isEqualTo(5);
            }
        }
    }

    @Test
    void onADiskThatHasBecomeReadOnlyTheAgentStartsWithItsTotals() {
        try (SmallFileSystem disk = new SmallFileSystem(folder, "1m")) {
            Command serve = serve(disk);
            Script.PLAIN.run(segments, HUNDRED);
            try (Command.Running agent = serve.start()) {
                Agents.urlOf(agent);
            }
            disk.remount("ro");
            Script.PLAIN.run(segments, HUNDRED);

            try (Command.Running agent = serve.start()) {
                String url = Agents.urlOf(agent);
                assertThat(Scrape.of(url).sum("descriptors_total")).isEqualTo(200);
                disk.remount("rw");
                counters.scrapeUntil(url, scrape -> scrape.value("collector_success", "collector=state") == 1);
            }
        }
    }

    private Command serve(SmallFileSystem disk) {
        return Command.of(
                        List.of(disk.launcher()),
                        Command.javaWords(List.of(), Main.class),
                        AgentProcess.serving(segments))
                .env("TTCENSUS_STATE_DIR", folder.resolve("state"));
    }
}
