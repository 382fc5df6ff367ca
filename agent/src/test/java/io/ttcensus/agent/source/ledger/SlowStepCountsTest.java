package io.ttcensus.agent.source.ledger;

import static io.ttcensus.testing.StepLines.repeat;
import static io.ttcensus.testing.StepLines.step;
import static org.assertj.core.api.Assertions.assertThat;

import io.ttcensus.agent.rig.PolledLedger;
import io.ttcensus.census.model.Culprit;
import io.ttcensus.census.model.StepLog;
import io.ttcensus.testing.Command;
import io.ttcensus.testing.Script;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The probe keeps 8 slow steps, so only the ledger knows the culprits of earlier ones. */
class SlowStepCountsTest {
    private static final String USUAL = repeat(10, step(30, "0 mm 20", "0 add 10"));

    @TempDir
    Path folder;

    @ParameterizedTest(name = "killed {0}, segment lost {1}")
    @CsvSource({"false, false", "true, false", "true, true"})
    void culpritsThatTheAgentHasSeenOutliveTheirTimelinesAndTheAgent(boolean killed, boolean lost) throws IOException {
        try (PolledLedger ledger = new PolledLedger(folder);
                Command.Running writer = Script.PLAIN.start(ledger.segments)) {
            Script.tell(writer, USUAL);
            for (int poll = 0; poll < 7; poll++) {
                assertThat(log(ledger).slowCount()).isEqualTo(3 * poll);
                Script.tell(writer, stall(500).repeat(3));
            }
            assertThat(log(ledger).slowCounts()).isEqualTo(Map.of("mm", 21L));
            if (killed) {
                ledger.kill();
            }
            ledger.close();
            Script.tell(writer, stall(900).repeat(15));
            if (lost) {
                Files.delete(ledger.onlySegment());
            }

            StepLog log = log(ledger);
            assertThat(log.slowCounts()).isEqualTo(lost ? Map.of("mm", 21L) : Map.of("mm", 29L, Culprit.UNKNOWN, 7L));
            assertThat(log.slowestFirst())
                    .hasSize(8)
                    .allMatch(
                            step -> step.slow().orElseThrow().culprit().family().equals("mm"));
        }
    }

    private static String stall(int millis) {
        return step(30 + millis, "0 mm " + (20 + millis), "0 add 10") + USUAL;
    }

    private static StepLog log(PolledLedger ledger) {
        return ledger.poll().census().workloads().getFirst().log();
    }
}
