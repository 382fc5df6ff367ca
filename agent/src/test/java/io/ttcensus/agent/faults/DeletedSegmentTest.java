package io.ttcensus.agent.faults;

import static org.assertj.core.api.Assertions.assertThat;

import io.ttcensus.agent.rig.PolledLedger;
import io.ttcensus.census.model.Workload;
import io.ttcensus.testing.Command;
import io.ttcensus.testing.Script;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What systemd's RemoveIPC does at a logout, and the removal of the whole folder. */
class DeletedSegmentTest {
    private static final String STEP = "key 0 f g 1\nrecord 0.25 1\nstep 1\n";

    private PolledLedger ledger;

    @BeforeEach
    void start(@TempDir Path folder) throws IOException {
        ledger = new PolledLedger(folder);
    }

    @AfterEach
    void stop() {
        ledger.close();
    }

    @ParameterizedTest(name = "agent restarts: {0}")
    @ValueSource(booleans = {false, true})
    void aProgramThatGoesOnMakingStepsGoesOnBeingCounted(boolean restarts) throws IOException {
        try (Command.Running decode = Script.PLAIN.start(ledger.segments)) {
            Script.tell(decode, STEP.repeat(10));
            ledger.poll();
            Command.of("rm", "-r", ledger.segments).run().succeeded();
            Script.tell(decode, STEP.repeat(10));
            if (restarts) {
                ledger.close();
            }
            ledger.poll();
            Script.tell(decode, "sleep 1.1\n" + STEP.repeat(10));

            assertThat(ledger.ops("w")).isEqualTo(30);
            assertThat(ledger.poll().liveSegments()).isOne();
            ledger.kill();
            assertThat(decode.send(STEP).finish().succeeded().err()).isEmpty();
        }
        assertThat(ledger.ops("w")).isEqualTo(31);
        assertThat(ledger.everything().workloads().getFirst().steps().steps()).isEqualTo(31);
        assertThat(ledger.names()).isEmpty();
    }

    @Test
    void aProgramThatExitsLeavesItsCountsEvenSo() throws IOException {
        try (Command.Running decode = Script.PLAIN.start(ledger.segments)) {
            Script.tell(decode, STEP);
            Files.delete(ledger.onlySegment());
            decode.send(STEP).finish().succeeded();
        }

        assertThat(ledger.ops("w")).isEqualTo(2);
    }

    @ParameterizedTest
    @EnumSource(names = {"PLAIN", "SANITIZED"})
    void threadsThatRecordFlatOutWhileTheFileMovesLoseNothing(Script script) throws IOException {
        int rounds = 0;
        try (Command.Running decode = script.start(ledger.segments)) {
            Script.tell(decode, "widths 1 2000 1 1 0\n" + STEP);
            for (int move = 0; move < 2; move++) {
                Path segment = ledger.onlySegment();
                Files.delete(segment);
                for (; !Files.exists(segment); rounds++) {
                    Script.tell(decode, "steps-together 3 2000\n");
                }
            }
        }

        Workload counts = ledger.poll().census().workloads().getFirst();
        assertThat(counts.steps().steps()).isEqualTo(1 + 6000L * rounds);
        assertThat(counts.total().ops()).isEqualTo(2001 + 6000L * rounds);
    }
}
