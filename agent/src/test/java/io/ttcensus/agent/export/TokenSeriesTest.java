package io.ttcensus.agent.export;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.ttcensus.agent.daemon.Agent;
import io.ttcensus.agent.rig.Agents;
import io.ttcensus.agent.rig.Cli;
import io.ttcensus.agent.rig.PlantedCpuWait;
import io.ttcensus.agent.rig.Scrape;
import io.ttcensus.testing.Command;
import io.ttcensus.testing.Script;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The series that divide a token's time, and those of the wait for a CPU. */
class TokenSeriesTest {
    @TempDir
    Path segments;

    @Test
    void everyKindOfTimeIsAPartOfItsFamilyAndThePartsAddUp() {
        Scrape scrape = scrapeOf("""
                key 0 eltwise add 32
                record 0.8 1
                record 0.001 9
                key 0 gdn conv 16
                recovered 0.04 1 2
                begin 0
                fail 0
                batched 4
                record 0.03 1
                record-step 10 2
                """);
        double failed = scrape.value("family_failed_seconds_total", "family=gdn");

        assertThat(failed).isPositive().isEqualTo(scrape.value("failed_seconds_total"));
        assertThat(scrape.value("family_failed_seconds_total", "family=eltwise"))
                .isZero();
        assertThat(scrape.value("warm_up_seconds_total")).isEqualTo(0.8);
        assertThat(scrape.value("warm_up_descriptors_total")).isEqualTo(1);
        assertPart(scrape, "eltwise", "clean", 0.0009);
        assertPart(scrape, "eltwise", "warm_up", 0.08);
        assertPart(scrape, "gdn", "recovered", 0.008);
        assertPart(scrape, "gdn", "failed", failed / 10);
        assertPart(scrape, "gdn", "batched", 0.003);
        assertThat(scrape.values("token_part_seconds", "window=all", "part=outside", "family="))
                .hasSize(1);
        assertPartsAddUp(scrape);
    }

    @Test
    void timeInWhichChipsWorkAtOnceIsCountedOnce() {
        Scrape scrape = scrapeOf("key 0 a f 1\nrecord 3 1\nkey 1 b f 1\nrecord 1 1\nrecord-step 1 5\n".repeat(4));

        assertPart(scrape, "a", "clean", 2.25);
        assertPart(scrape, "b", "clean", 0.75);
        assertPart(scrape, "", "outside", 2);
        assertPartsAddUp(scrape);
    }

    @Test
    void chipsThatTakeTurnsKeepAllOfTheirTime() {
        String op = "key %d %s f 1\nbegin 0\nsleep 0.01\nend 0\n";
        Scrape scrape = scrapeOf((op.formatted(0, "a") + op.formatted(1, "b") + "step 1\n").repeat(4));

        for (String family : List.of("a", "b")) {
            assertPart(scrape, family, "clean", scrape.value("descriptor_seconds_total", "family=" + family) / 4);
        }
        assertPartsAddUp(scrape);
    }

    @Test
    void ranksOfDifferentSpeedsGiveTheirMeanToken() {
        Script.PLAIN.run(segments, "key 0 a f 1\n" + "record 1 1\nrecord-step 1 2\n".repeat(4));
        Scrape scrape = scrapeOf("key 1 a f 1\n" + "record 3 1\nrecord-step 1 4\n".repeat(4));

        assertPart(scrape, "a", "clean", 2);
        assertPartsAddUp(scrape);
    }

    @Test
    void theWaitForACpuIsAbsentWhereTheKernelDoesNotSay() {
        Scrape scrape = scrapeOf("key 0 f g 1\n" + "begin 0\nsleep 0.02\nend 0\nstep 1\n".repeat(3));

        assertThat(scrape.metricNames()).noneMatch(name -> name.matches("ttcensus_.*cpu.*"));
        assertThat(scrape.value("slow_steps_total", "family=cpu wait")).isZero();
    }

    @Test
    void theWaitForACpuGoesOnWhenAShrunkWorkloadRunsAgain(@TempDir Path folder) throws IOException {
        try (Agent agent = Agents.start(Agents.options(segments, folder, 400, Optional.empty()))) {
            waitAMillisecond(folder);
            Scrape before = Agents.scrapeUntil(agent.url(), scrape -> scrape.sum("ended_workloads") == 1);
            for (int job = 0; job < 8; job++) {
                Script.PLAIN.run(segments, "key 0 f g 1\nrecord 1 1\n", "TTCENSUS_WORKLOAD=job-" + job);
            }
            Agents.scrapeUntil(agent.url(), scrape -> scrape.sum("ended_workloads") == 9);
            assertThat(Cli.report(agent.url()).path("shrunk").findValuesAsString("name"))
                    .contains("w");
            waitAMillisecond(folder);
            Scrape after = Agents.scrapeUntil(
                    agent.url(),
                    scrape -> scrape.sum("steps_total", "workload=w") == 4 && scrape.value("segments_live") == 0);

            assertThat(before.value("cpu_wait_seconds_total")).isBetween(0.0005, 0.001);
            assertThat(after.value("cpu_wait_seconds_total"))
                    .isGreaterThan(before.value("cpu_wait_seconds_total") + 0.0005);
            assertThat(after.value("cpu_watched_seconds_total"))
                    .isGreaterThan(before.value("cpu_watched_seconds_total") + 0.02);
        }
    }

    private void waitAMillisecond(Path folder) throws IOException {
        PlantedCpuWait wait = new PlantedCpuWait(folder);
        try (Command.Running decode = wait.startScript(segments)) {
            String step = "key 0 f g 1\nbegin 0\nsleep 0.02\nend 0\nstep 1\n";
            Script.tell(decode, step);
            wait.add(0.001);
            decode.send(step).finish().succeeded();
        }
    }

    private Scrape scrapeOf(String script) {
        Script.PLAIN.run(segments, script);
        try (Agent agent = Agents.start(segments)) {
            return Scrape.of(agent.url());
        }
    }

    private static void assertPart(Scrape scrape, String family, String part, double seconds) {
        assertThat(scrape.value("token_part_seconds", "window=all", "family=" + family, "part=" + part))
                .isCloseTo(seconds, within(1e-7));
    }

    private static void assertPartsAddUp(Scrape scrape) {
        assertThat(scrape.sum("token_part_seconds", "window=all"))
                .isCloseTo(1 / scrape.value("tokens_per_second", "window=all"), within(1e-7));
    }
}
