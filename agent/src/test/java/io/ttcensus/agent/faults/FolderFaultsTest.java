package io.ttcensus.agent.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.ttcensus.agent.daemon.Agent;
import io.ttcensus.agent.rig.Agents;
import io.ttcensus.agent.rig.Counters;
import io.ttcensus.agent.rig.Scrape;
import io.ttcensus.bindings.segment.SegmentDirectory;
import io.ttcensus.testing.Command;
import io.ttcensus.testing.Script;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What a host does to the segment folder and the files in it. */
@Tag("long")
class FolderFaultsTest {
    private static final String TEN = "key 0 f g 1\nrecord 1 10\n";

    private final Counters counters = new Counters();

    @TempDir
    Path folder;

    @Test
    void aRemovedFolderIsMadeAgainWithTheStateAndItsWritersAreStillRead() throws Exception {
        Path segments = folder.resolve("segments");
        Script.PLAIN.run(segments, TEN);
        try (Agent agent = Agents.start(segments);
                Command.Running decode = Script.PLAIN.start(segments)) {
            decode.send(TEN);
            counters.awaitDescriptors(agent.url(), 20);
            // Moved first, or the agent could save its state again under rm's feet and make that fail.
            Command.of("rm", "-r", Files.move(segments, folder.resolve("gone")))
                    .run()
                    .succeeded();

            decode.send(TEN).finish().succeeded();
            assertThat(Script.PLAIN.run(segments, TEN).err()).isEmpty();
            counters.awaitDescriptors(agent.url(), 40);
        }
        assertThat((int) Files.getAttribute(segments, "unix:mode") & 07777).isEqualTo(01777);
        try (Agent restarted = Agents.start(segments)) {
            counters.awaitDescriptors(restarted.url(), 40);
        }
    }

    @Test
    void onAFullFileSystemDecodeAndServingGoOnAndARestartLosesNothing() {
        try (SmallFileSystem disk = new SmallFileSystem(folder);
                Command.Running decode = Script.PLAIN.start(disk.path())) {
            Script.tell(decode, TEN);
            try (Command.Running agent = AgentProcess.startBusy(folder, disk.launcher())) {
                String url = Agents.urlOf(agent);
                disk.fill();

                assertThat(Script.PLAIN.run(disk.path(), TEN).err())
                        .hasLineCount(1)
                        .contains("No space left");
                assertThat(decode.send(TEN).finish().succeeded().err()).isEmpty();
                assertThat(isSaving(counters.awaitDescriptors(url, 20))).isFalse();
            }
            try (Command.Running restarted = AgentProcess.startBusy(folder, disk.launcher())) {
                counters.awaitDescriptors(Agents.urlOf(restarted), 20);
                disk.free();
                assertRecovers(restarted, disk.path(), 20);
            }
        }
    }

    @Test
    void onAReadOnlyFileSystemDecodeGoesOnAndWhatIsThereIsServed() {
        try (SmallFileSystem disk = new SmallFileSystem(folder)) {
            Script.PLAIN.run(disk.path(), TEN);
            disk.remount("ro");
            try (Command.Running agent = AgentProcess.startBusy(folder, disk.launcher())) {
                assertThat(Script.PLAIN.run(disk.path(), TEN).err())
                        .hasLineCount(1)
                        .contains("Read-only file system");
                assertThat(isSaving(counters.awaitDescriptors(Agents.urlOf(agent), 10)))
                        .isFalse();

                disk.remount("rw");
                assertRecovers(agent, disk.path(), 10);
            }
        }
    }

    private void assertRecovers(Command.Running agent, Path segments, long countedBefore) {
        Script.PLAIN.run(segments, TEN);
        assertThat(isSaving(counters.awaitDescriptors(Agents.urlOf(agent), countedBefore + 10)))
                .isTrue();
        await().until(() -> new SegmentDirectory(segments).list().isEmpty());
    }

    private static boolean isSaving(Scrape scrape) {
        return scrape.value("collector_success", "collector=state") == 1;
    }

    @Test
    void anotherUsersSegmentCannotBeRemovedAndIsCountedOnce() throws Exception {
        List<String> asNobody = List.of("setpriv", "--reuid=65534", "--regid=65534", "--clear-groups");
        // Root without its capabilities can read the class path, and is otherwise a user like any other.
        String[] unprivileged = {"setpriv", "--bounding-set=-all", "--inh-caps=-all"};
        assumeTrue(
                Command.of(List.of(unprivileged), "true").run().status() == 0
                        && Command.of(asNobody, "true").run().status() == 0,
                "only root may act as two users");
        Files.setAttribute(folder, "unix:mode", 01777);
        Path program =
                Files.setAttribute(Files.copy(Script.PLAIN.program(), folder.resolve("script")), "unix:mode", 0755);
        Path segments = folder.resolve("segments");

        for (int run = 1; run <= 2; run++) {
            try (Command.Running agent = startAfterTheFolderExists(segments, asNobody, unprivileged);
                    Command.Running decode = Command.of(asNobody, program)
                            .env("TTCENSUS_DIR", segments)
                            .start()) {
                String url = Agents.urlOf(agent);
                decode.send(TEN);
                counters.awaitDescriptors(url, 10L * run);
                decode.finish().succeeded();

                Scrape ended = counters.scrapeUntil(url, scrape -> scrape.value("segments_live") == 0);
                assertThat(ended.value("descriptors_total")).isEqualTo(10 * run);
                assertThat(new SegmentDirectory(segments).list())
                        .hasSize(run)
                        .allMatch(name -> Files.exists(segments.resolve(".saved-" + name)));
                assertThat(agent.err()).doesNotContain("WARN", "ERROR");
            }
        }
    }

    /** A folder's owner may remove anything in it, so the agent must not be the one to make it. */
    private static Command.Running startAfterTheFolderExists(Path segments, List<String> owner, String[] launcher) {
        Command.of(owner, "mkdir", "-p", "-m", "1777", segments).run().succeeded();
        return AgentProcess.startBusy(segments, launcher);
    }

    @Test
    void segmentsCutShortWhileMappedKeepTheirLastValuesAndTheAgentLives() throws Exception {
        String rows = IntStream.rangeClosed(1, 200)
                .mapToObj("key 0 f g %d\nrecord 0.25 1\n"::formatted)
                .collect(Collectors.joining());
        Random random = new Random(3);
        try (Command.Running agent = AgentProcess.startBusy(folder)) {
            String url = Agents.urlOf(agent);
            for (int round = 1; round <= 6; round++) {
                try (Command.Running decode = Script.PLAIN.start(folder)) {
                    decode.send(rows);
                    counters.awaitDescriptors(url, 200L * round);
                    Path segment = folder.resolve(
                            new SegmentDirectory(folder).list().iterator().next());
                    cut(segment, random.nextInt(30_000), round % 2 == 0);

                    int refused = round;
                    Scrape after = counters.scrapeUntil(url, scrape -> scrape.sum("segments_skipped_total") == refused);
                    assertThat(after.values("descriptors_total")).hasSize(200).containsOnly((double) round);
                    assertThat(after.values("descriptor_seconds_total")).containsOnly(round / 4.0);
                    Files.delete(segment);
                }
            }
            assertThat(agent.err()).doesNotContain("ERROR");
        }
    }

    /** A file that is grown again has its old size, and zeros where its rows were. */
    private static void cut(Path segment, int bytes, boolean growAgain) throws Exception {
        Files.setAttribute(segment, "unix:mode", 0644);
        try (RandomAccessFile file = new RandomAccessFile(segment.toFile(), "rw")) {
            long whole = file.length();
            file.setLength(bytes);
            file.setLength(growAgain ? whole : bytes);
        }
    }
}
