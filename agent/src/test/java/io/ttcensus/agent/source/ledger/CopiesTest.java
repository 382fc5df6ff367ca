package io.ttcensus.agent.source.ledger;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.ttcensus.agent.io.BadInputException;
import io.ttcensus.agent.rig.PolledLedger;
import io.ttcensus.agent.source.CollectorStatus;
import io.ttcensus.agent.source.history.Store;
import io.ttcensus.census.model.Census;
import io.ttcensus.testing.Command;
import io.ttcensus.testing.Script;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Each test starts with 5 descriptors in the store, and one more in a copy. */
class CopiesTest {
    private Command.Running writer;
    private PolledLedger ledger;
    private Path segment;
    private Path copy;

    @BeforeEach
    void countOn(@TempDir Path folder) throws IOException {
        ledger = new PolledLedger(folder);
        writer = Script.PLAIN.start(ledger.segments);
        Script.tell(writer, "key 0 f g 1\nrecord 1 5\n");
        ledger.poll();
        ledger.close();
        Script.tell(writer, "record 1 1\n");
        ledger.poll();
        segment = ledger.onlySegment();
        copy = ledger.copies().resolve(segment.getFileName());
    }

    @AfterEach
    void stop() {
        writer.close();
        ledger.close();
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 2000})
    void whatWasServedOutlivesTheSegment(int rows) throws IOException {
        Script.tell(
                writer,
                IntStream.rangeClosed(1, rows)
                                .mapToObj(tiles -> "key 0 f g " + tiles + "\nrecord 1e-6 " + rows % 3 + "\n")
                                .collect(Collectors.joining())
                        + "recovered 4e-3 1 1\nstep 1\n");
        Census served = ledger.poll().census();

        assertThat(ledger.ops("w")).isEqualTo(6 + rows * (rows % 3));
        loseTheSegment();
        assertThat(ledger.poll().census())
                .isEqualTo(served.map(each -> each.with(each.log().withOpsOf(_ -> false))));
        assertThat(ledger.poll().shortfall()).isEqualTo(new Shortfall(0, 0, 1));
        assertThat(ledger.everything().workloads().getFirst().total())
                .isEqualTo(served.workloads().getFirst().total());
        assertThat(copy).doesNotExist();
    }

    @Test
    void aRunningProcessWritesNothingToTheDiskBetweenCheckpoints() throws Exception {
        ledger.withinThisHour().poll();
        Path log = ledger.state.resolve(Store.FILE + "-wal");
        byte[] before = Files.readAllBytes(log);
        Script.tell(writer, "record 1 1\n");

        assertThat(ledger.ops("w")).isEqualTo(7);
        assertThat(log).hasBinaryContent(before);
    }

    @Test
    void aHostThatLosesPowerKeepsTheHistoryUpToTheLastCheckpoint() throws IOException {
        ledger.later = Duration.ofMinutes(6);
        ledger.poll();
        Script.tell(writer, "record 1 1\n");
        ledger.poll();
        loseTheSegment();
        Command.of("rm", "-r", ledger.segments).run().succeeded();
        ledger.boot = "second";

        assertThat(ledger.poll().census()).isEqualTo(Census.EMPTY);
        assertThat(ledger.poll().shortfall()).isEqualTo(Shortfall.NONE);
        assertThat(ledger.everything().workload("w").orElseThrow().total().ops())
                .isEqualTo(6);
    }

    @Test
    void anOlderCopyThatACrashLeftBehindIsIgnored() throws IOException {
        byte[] older = Files.readAllBytes(copy);
        Script.tell(writer, "record 1 1\n");
        ledger.poll();
        ledger.close();
        Files.write(copy, older);

        loseTheSegment();
        assertThat(ledger.ops("w")).isEqualTo(7);
    }

    @Test
    void whereNoCopyCanBeWrittenTheStoreTakesTheValues() throws IOException {
        Files.createDirectories(copy.resolveSibling(".new/obstacle"));
        Script.tell(writer, "record 1 1\n");

        assertThat(ledger.poll().statuses()).map(CollectorStatus::success).containsExactly(true, true);
        loseTheSegment();
        assertThat(ledger.ops("w")).isEqualTo(7);
    }

    @Test
    void aCopyThatIsRemovedIsMadeUpFor() throws IOException {
        Files.delete(copy);
        ledger.poll();

        loseTheSegment();
        assertThat(ledger.ops("w")).isEqualTo(6);
    }

    @Test
    void anAgentThatEndsInOrderNeedsNoCopy() {
        stop();
        Command.of("rm", "-r", ledger.segments).run().succeeded();

        assertThat(ledger.ops("w")).isEqualTo(6);
    }

    @Test
    void otherFilesAmongTheCopiesAreLeftAlone() throws IOException {
        Path notes = Files.writeString(copy.resolveSibling("notes.txt"), "mine");

        loseTheSegment();
        assertThat(ledger.ops("w")).isEqualTo(6);
        assertThat(notes).hasContent("mine");
    }

    @Test
    void withACorruptCopyTheStoreStands() throws IOException {
        Files.writeString(copy, "torn");
        Files.writeString(Path.of(copy + ".json"), "torn");

        loseTheSegment();
        assertThat(ledger.ops("w")).isEqualTo(5);
    }

    @Test
    void aCopyFromALaterReleaseIsRefusedByItsVersion() throws IOException {
        byte[] bytes = Files.readAllBytes(copy);
        bytes[Long.BYTES] = 3;
        Files.write(copy, bytes);

        loseTheSegment();
        assertThatThrownBy(ledger::poll)
                .isInstanceOf(BadInputException.class)
                .hasMessageContainingAll(copy.toString(), "version 3");
        assertThat(copy).hasBinaryContent(bytes);
    }

    @Test
    void aSegmentThatComesBackAfterItWasLostCountsOnlyWhatIsNew() throws IOException {
        ledger.kill();
        Path away = Files.move(segment, ledger.segments.resolveSibling("away"));
        assertThat(ledger.ops("w")).isEqualTo(6);
        ledger.kill();
        Script.tell(writer, "record 1 3\n");
        Files.move(away, segment);

        assertThat(ledger.ops("w")).isEqualTo(9);
        ledger.kill();
        writer.send("record 1 1\n").finish().succeeded();
        assertThat(ledger.ops("w")).isEqualTo(10);
        assertThat(ledger.everything().workload("w").orElseThrow().total().ops())
                .isEqualTo(10);
    }

    private void loseTheSegment() throws IOException {
        ledger.kill();
        writer.close();
        Files.delete(segment);
    }
}
