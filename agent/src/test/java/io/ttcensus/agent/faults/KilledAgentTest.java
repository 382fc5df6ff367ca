package io.ttcensus.agent.faults;

import static org.assertj.core.api.Assertions.assertThat;

import io.ttcensus.agent.cli.Main;
import io.ttcensus.agent.rig.Agents;
import io.ttcensus.agent.rig.Cli;
import io.ttcensus.agent.rig.Counters;
import io.ttcensus.agent.rig.Scrape;
import io.ttcensus.agent.source.ledger.Folders;
import io.ttcensus.bindings.segment.SegmentDirectory;
import io.ttcensus.testing.Command;
import io.ttcensus.testing.Script;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

class KilledAgentTest {
    private final Counters counters = new Counters();
    private volatile boolean churning = true;

    @TempDir
    Path segments;

    @Test
    @Tag("long")
    @Timeout(value = 20, unit = TimeUnit.MINUTES)
    void aHundredKillsAmidShortWorkloadsLoseNothingAndNoCounterFalls() throws Exception {
        Future<Long> recorded;
        try (ExecutorService workloads = Executors.newSingleThreadExecutor()) {
            recorded = workloads.submit(this::churn);
            try {
                killAgents(100);
            } finally {
                churning = false;
            }
        }

        try (Command.Running agent = Command.java(
                        Main.class, AgentProcess.serving(segments), "--state-dir", Folders.amongSegments(segments))
                .start()) {
            Scrape last = counters.follow(Scrape.of(Agents.urlOf(agent)));

            assertThat(recorded.get()).isGreaterThan(1000);
            assertThat(List.of(
                            last.sum("descriptors_total"),
                            last.sum("family_duration_seconds_count"),
                            last.sum("descriptor_seconds_total") * 4,
                            last.sum("tokens_total")))
                    .containsOnly(recorded.get().doubleValue());
            assertThat(last.sum("segments_skipped_total")).isZero();
            assertThat(new SegmentDirectory(segments).list()).isEmpty();
        }
    }

    /** One in four dies during start-up, which is when the backlog is folded. */
    private void killAgents(int count) throws InterruptedException {
        Random random = new Random(6);
        long startUpNanos = 0;
        for (int kill = 0; kill < count; kill++) {
            long startNanos = System.nanoTime();
            try (Command.Running agent = AgentProcess.startBusy(segments)) {
                if (kill % 4 == 3) {
                    TimeUnit.NANOSECONDS.sleep(random.nextLong(startUpNanos / 2, startUpNanos));
                } else {
                    String url = Agents.urlOf(agent);
                    startUpNanos = System.nanoTime() - startNanos;
                    for (int scrapes = random.nextInt(1, 5); scrapes > 0; scrapes--) {
                        counters.follow(Scrape.of(url));
                        Thread.sleep(random.nextInt(30));
                    }
                }
                assertThat(agent.process().isAlive()).as(agent.err()).isTrue();
                assertThat(agent.err()).doesNotContain("WARN", "ERROR");
            }
        }
    }

    /** Returns the number of descriptors. Each takes a quarter of a second, which doubles add exactly. */
    private long churn() {
        Random random = new Random(7);
        long recorded = 0;
        try (Command.Running lasting = Script.PLAIN.start(segments)) {
            while (churning) {
                int count = random.nextInt(1, 50);
                String half = "key 0 f g %d\nrecord 0.25 %d\nstep %d\n".formatted(random.nextInt(1, 5), count, count);
                lasting.send(half);
                Script.PLAIN.run(
                        segments,
                        half + "sleep " + random.nextInt(80) + "e-3\n" + half,
                        "TTCENSUS_WORKLOAD=short" + random.nextInt(3));
                recorded += 3L * count;
            }
            lasting.finish().succeeded();
        }
        return recorded;
    }

    @Test
    void aSecondAgentIsRefusedAndACorruptStateIsSetAsideByTheNext() throws Exception {
        Script.PLAIN.run(segments, "key 0 f g 1\nrecord 1 100\n");
        try (Command.Running decode = Script.PLAIN.start(segments)) {
            Script.tell(decode, "key 0 f g 1\nrecord 1 5\n");
            try (Command.Running first = AgentProcess.startBusy(segments)) {
                String url = Agents.urlOf(first);

                Cli.assertRefused(AgentProcess.serve(segments).run(), "another ttcensus agent", segments.toString());
                counters.awaitDescriptors(url, 105);
            }
            Path state = find("ttcensus.db");
            Files.delete(find("ttcensus.db-wal"));
            Files.writeString(state, "torn".repeat(2000));

            try (Command.Running next = AgentProcess.startBusy(segments)) {
                assertThat(Scrape.of(Agents.urlOf(next)).sum("descriptors_total"))
                        .isEqualTo(5);
                Path aside = find("ttcensus.db.corrupt-[-0-9a-f]+");
                assertThat(aside).hasContent("torn".repeat(2000));
                assertThat(next.err())
                        .containsOnlyOnce("the database is damaged")
                        .contains(aside.toString());
            }
        }
    }

    private Path find(String name) throws IOException {
        try (Stream<Path> files = Files.walk(segments)) {
            return files.filter(file -> file.getFileName().toString().matches(name))
                    .findAny()
                    .orElseThrow();
        }
    }
}
