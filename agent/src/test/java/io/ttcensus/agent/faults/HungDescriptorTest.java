package io.ttcensus.agent.faults;

import static org.assertj.core.api.Assertions.assertThat;

import io.ttcensus.agent.rig.Agents;
import io.ttcensus.agent.rig.Scrape;
import io.ttcensus.testing.Command;
import io.ttcensus.testing.Script;
import java.nio.file.Path;
import java.util.function.DoublePredicate;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class HungDescriptorTest {
    private static final String GAUGE = "inflight_oldest_seconds";

    @Test
    void itShowsBeforeItIsTwoSecondsOldAndClearsWhenItEndsOrItsProcessDies(@TempDir Path segments) {
        try (Command.Running decode = Script.PLAIN.start(segments)) {
            Script.tell(decode, "key 1 gdn conv 8\nbegin 0\n");
            try (Command.Running agent = AgentProcess.serve(segments).start()) {
                String url = Agents.urlOf(agent);
                ageOnce(url, age -> age > 0);

                // Each hang begins just after a poll, which is the worst case. A starved test may miss the poll that
                // first shows it, and so tries again; an agent that polls too seldom fails every time.
                double firstAge = Double.POSITIVE_INFINITY;
                for (int attempt = 0; attempt < 5 && firstAge >= 2; attempt++) {
                    decode.send("end 0\n");
                    ageOnce(url, age -> age == 0);
                    long beforeNanos = System.nanoTime();
                    decode.send("begin 0\n");
                    firstAge = ageOnce(url, age -> age > 0);
                    assertThat(firstAge).isLessThan((System.nanoTime() - beforeNanos) / 1e9);
                }
                assertThat(firstAge).isLessThan(2);

                decode.signal("STOP");
                double stoppedAge = ageOnce(url, _ -> true);
                ageOnce(url, age -> age > stoppedAge);

                double ended = Scrape.of(url).value("descriptors_total");
                decode.close();
                ageOnce(url, age -> age == 0);
                assertThat(Scrape.of(url).value("descriptors_total")).isEqualTo(ended);
            }
        }
    }

    private static double ageOnce(String url, DoublePredicate test) {
        return Agents.scrapeUntil(url, scrape -> test.test(scrape.value(GAUGE))).value(GAUGE, "device=1", "family=gdn");
    }
}
