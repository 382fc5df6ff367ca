package io.ttcensus.agent.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.ttcensus.agent.daemon.Agent;
import io.ttcensus.agent.rig.Agents;
import io.ttcensus.agent.rig.Counters;
import io.ttcensus.agent.rig.Scrape;
import io.ttcensus.bindings.segment.SegmentDirectory;
import io.ttcensus.testing.Command;
import io.ttcensus.testing.Script;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What decode processes do, and have done to them, while an agent reads. */
class WriterFaultsTest {
    private final Counters counters = new Counters();
    private Agent agent;

    @TempDir
    Path segments;

    @BeforeEach
    void start() {
        agent = Agents.start(segments);
    }

    @AfterEach
    void noSegmentWasRefusedOrLeftBehind() {
        try (Agent stopping = agent) {
            Scrape last = counters.scrapeUntil(stopping.url(), scrape -> scrape.value("segments_live") == 0);
            assertThat(last.sum("segments_skipped_total")).isZero();
            await().until(() -> new SegmentDirectory(segments).list().isEmpty());
        }
    }

    @Test
    void writersStoppedAndKilledInMidUpdateLeaveWholeRowsAndHoldUpNobody() {
        for (int round = 1; round <= 8; round++) {
            String row = "tiles=" + round;
            try (Command.Running writer = Script.PLAIN.start(segments)) {
                writer.send("key 0 spinning g " + round + "\nthreads 2 4000000000 0.25\n");
                assertWhole(counters.scrapeUntil(agent.url(), scrape -> scrape.sum("descriptors_total", row) > 0));
                if (round % 2 == 0) {
                    writer.signal("STOP");
                    Script.PLAIN.run(segments, "step 1\n");
                    int bystanders = round / 2;
                    assertWhole(counters.scrapeUntil(agent.url(), scrape -> scrape.sum("steps_total") == bystanders));
                }
            }
            assertWhole(counters.scrapeUntil(agent.url(), scrape -> scrape.value("segments_live") == 0));
        }
    }

    /** A row read in the middle of an update would have a count and a time that disagree. */
    private static void assertWhole(Scrape scrape) {
        assertThat(scrape.sum("descriptor_seconds_total") * 4).isEqualTo(scrape.sum("descriptors_total"));
    }

    @Test
    void aForkedChildDoesNotKeepItsKilledParentAlive() {
        try (Command.Running parent = Script.PLAIN.start(segments)) {
            parent.send("key 0 f g 1\nrecord 1 1\nbegin 0\nfork 2\nrecord 1 10\nsleep 100\n");
            counters.awaitDescriptors(agent.url(), 11);
            ProcessHandle child = parent.process().children().findAny().orElseThrow();
            try {
                counters.scrapeUntil(agent.url(), scrape -> scrape.value("inflight_oldest_seconds") > 0);
                parent.close();

                Scrape orphaned = counters.scrapeUntil(agent.url(), scrape -> scrape.value("segments_live") == 1);
                assertThat(orphaned.value("inflight_oldest_seconds")).isZero();
                assertThat(orphaned.value("descriptors_total")).isEqualTo(11);
            } finally {
                child.destroyForcibly();
            }
        }
    }

    @Test
    void execEndsWhatWasInFlightAndTheNewProgramAddsToTheCounts() {
        try (Command.Running writer = Script.PLAIN.start(segments)) {
            writer.send("key 0 f g 1\nrecord 1 1\nbegin 0\n");
            counters.scrapeUntil(agent.url(), scrape -> scrape.sum("inflight_oldest_seconds") > 0);
            writer.send("record 1 10\nexec " + Script.PLAIN.program() + "\nkey 0 f g 1\nrecord 1 100\n");

            Scrape replaced = counters.awaitDescriptors(agent.url(), 111);
            assertThat(replaced.value("segments_live")).isEqualTo(1);
            assertThat(replaced.value("inflight_oldest_seconds")).isZero();
        }
    }

    @Test
    void tenThousandShortThreadsAreCountedExactly() {
        try (Command.Running writer = Script.PLAIN.start(segments)) {
            writer.send("key 0 f g 1\n" + "threads 50 1 0.25\n".repeat(200));

            assertWhole(counters.awaitDescriptors(agent.url(), 10_000));
            assertThat(writer.finish().succeeded().err()).isEmpty();
        }
    }

    @Test
    @Tag("long")
    void aThousandShortProcessesAreCountedExactly() {
        String fourAtATime = "for _ in {1..250}; do for _ in {1..4}; do \"$0\" <<<\"$1\" & done; wait; done";
        try (Command.Running writers = Command.of(
                        "bash", "-c", fourAtATime, Script.PLAIN.program(), "key 0 f g 1\nrecord 0.25 3")
                .env("TTCENSUS_DIR", segments)
                .start()) {
            assertWhole(counters.awaitDescriptors(agent.url(), 3000));
            assertThat(writers.finish().succeeded().err()).isEmpty();
        }
    }
}
