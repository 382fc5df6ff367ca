package io.ttcensus.agent.source.ledger;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.ttcensus.agent.io.BadInputException;
import io.ttcensus.agent.rig.Capacities;
import io.ttcensus.agent.source.CollectorStatus;
import io.ttcensus.bindings.segment.SegmentDirectory;
import io.ttcensus.census.model.Census;
import io.ttcensus.testing.Command;
import io.ttcensus.testing.Script;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Each test starts with 5 descriptors in the state file, and one more in a copy. */
class CopiesTest {
    @TempDir
    Path segments;

    @TempDir
    Path state;

    private Command.Running writer;
    private Ledger ledger;
    private String name;
    private Path copy;

    @BeforeEach
    void countOn() throws IOException {
        writer = Script.PLAIN.start(segments);
        ledger = open();
        Script.tell(writer, "key 0 f g 1\nrecord 1 5\n");
        ledger.poll();
        Script.tell(writer, "record 1 1\n");
        ledger.poll();
        name = new SegmentDirectory(segments).list().iterator().next();
        copy = state.resolve("copies").resolve(name);
    }

    @AfterEach
    void stop() {
        writer.close();
        ledger.close();
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 2000})
    void whatWasServedOutlivesTheSegmentThoughTheStateFileWasNotRewritten(int rows) throws IOException {
        byte[] before = Files.readAllBytes(state.resolve("state.json"));
        Script.tell(
                writer,
                IntStream.rangeClosed(1, rows)
                                .mapToObj(tiles -> "key 0 f g " + tiles + "\nrecord 1e-6 " + rows % 3 + "\n")
                                .collect(Collectors.joining())
                        + "recovered 4e-3 1 1\nstep 1\n");
        Census served = ledger.poll().census();

        assertThat(state.resolve("state.json")).hasBinaryContent(before);
        assertThat(ops(served)).isEqualTo(6 + rows * (rows % 3));
        assertThat(afterLosingTheSegment())
                .isEqualTo(served.map(each -> each.with(each.log().withOpsOf(_ -> false))));
        assertThat(copy).doesNotExist();
    }

    @Test
    void anOlderCopyThatACrashLeftBehindIsIgnored() throws IOException {
        byte[] older = Files.readAllBytes(copy);
        Script.tell(writer, "record 1 1\n");
        Script.PLAIN.run(segments, "key 0 f g 1\nrecord 1 10\n");
        assertThat(ops(ledger.poll().census())).isEqualTo(17);
        ledger.close();
        Files.write(copy, older);

        assertThat(ops(afterLosingTheSegment())).isEqualTo(17);
    }

    @Test
    void whereNoCopyCanBeWrittenTheStateFileIs() throws IOException {
        Files.createDirectories(copy.resolveSibling(".new/obstacle"));
        Script.tell(writer, "record 1 1\n");

        assertThat(ledger.poll().statuses()).map(CollectorStatus::success).containsExactly(true, true);
        assertThat(ops(afterLosingTheSegment())).isEqualTo(7);
    }

    @Test
    void whatCouldNotBeSavedAtAllIsSavedLaterThoughNothingMoreHappens() throws IOException {
        Files.createDirectories(copy.resolveSibling(".new/obstacle"));
        Path obstacle = Files.createDirectories(state.resolve("state.json.new/obstacle"));
        Script.tell(writer, "record 1 1\n");
        assertThat(ledger.poll().statuses()).map(CollectorStatus::success).containsExactly(true, false);

        Files.delete(obstacle);
        ledger.poll();
        assertThat(ops(afterLosingTheSegment())).isEqualTo(7);
    }

    @Test
    void aCopyThatIsRemovedIsMadeUpFor() throws IOException {
        Files.delete(copy);
        ledger.poll();

        assertThat(ops(afterLosingTheSegment())).isEqualTo(6);
    }

    @Test
    void anAgentThatEndsInOrderLeavesEverythingInTheStateFile() throws IOException {
        stop();
        assertThat(copy).doesNotExist();

        assertThat(ops(afterLosingTheSegment())).isEqualTo(6);
    }

    @Test
    void otherFilesAmongTheCopiesAreLeftAlone() throws IOException {
        Path notes = Files.writeString(copy.resolveSibling("notes.txt"), "mine");

        assertThat(ops(afterLosingTheSegment())).isEqualTo(6);
        assertThat(notes).hasContent("mine");
    }

    @Test
    void aCorruptCopyIsSetAsideAndTheStateFileStands() throws IOException {
        Files.writeString(copy, "torn");

        assertThat(ops(afterLosingTheSegment())).isEqualTo(5);
        assertThat(state).isDirectoryContaining("glob:**/copy.corrupt-*");
    }

    @Test
    void aCopyFromALaterReleaseIsRefusedByItsVersion() throws IOException {
        byte[] bytes = Files.readAllBytes(copy);
        bytes[Long.BYTES] = 3;
        Files.write(copy, bytes);

        assertThatThrownBy(this::afterLosingTheSegment)
                .isInstanceOf(BadInputException.class)
                .hasMessageContainingAll(name, "version 3");
        assertThat(copy).hasBinaryContent(bytes);
    }

    /** The agent is as good as killed: what its closing does to the state is undone. */
    private Census afterLosingTheSegment() throws IOException {
        Map<Path, byte[]> files = new HashMap<>();
        for (Path file : List.of(state.resolve("state.json"), copy)) {
            if (Files.exists(file)) {
                files.put(file, Files.readAllBytes(file));
            }
        }
        stop();
        for (Map.Entry<Path, byte[]> file : files.entrySet()) {
            Files.write(file.getKey(), file.getValue());
        }
        Files.delete(segments.resolve(name));
        ledger = open();
        return ledger.poll().census();
    }

    private Ledger open() {
        return new Ledger(
                new Folders(segments, Optional.of(state)),
                Duration.ofMinutes(5),
                Duration.ZERO,
                Capacities.AMPLE,
                Ledger.Time.system());
    }

    private static long ops(Census census) {
        return census.workload("w").orElseThrow().total().ops();
    }
}
