package io.ttcensus.bindings.segment;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.ttcensus.bindings.segment.BadSegmentException.Reason;
import io.ttcensus.census.fit.Family;
import io.ttcensus.census.model.Census;
import io.ttcensus.census.model.Tally;
import io.ttcensus.census.model.time.Elapsed;
import io.ttcensus.testing.Command;
import io.ttcensus.testing.Script;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SegmentFileTest {
    private static final String EVERY_KIND_OF_RECORD = """
            key 0 gdn delta 128
            record 1e-4 3
            described cores=8
            record 1e-4 2
            key 1 gdn conv 256
            record 738.2e-6 4
            recovered 4502e-6 1 4
            batched 4
            record 1e-3 1
            begin 0
            key 0 hidden g 1
            record 1 1
            record-step 1 0.05
            """;

    @TempDir
    Path folder;

    @Test
    void aWriterStoppedAtAnyMomentLeavesEveryRowWholeAndNoneFalls() throws Exception {
        try (Command.Running writer = Script.PLAIN.start(folder)) {
            Script.tell(writer, "key 0 f g 1\nrecord 3e-6 1\n");
            writer.send("threads 2 4000000000 3e-6\n");
            try (SegmentFile segment = SegmentFile.open(only())) {
                Census before = Census.EMPTY;
                for (int round = 0; round < 40; round++) {
                    writer.signal(round % 2 == 0 ? "STOP" : "CONT");
                    if (round % 2 == 0) {
                        await().pollInterval(Duration.ofMillis(1))
                                .until(() -> segment.read().whole());
                    }
                    Census now = segment.read().census();
                    Tally total = now.workloads().getFirst().total();
                    assertThat(total.time()).isEqualTo(Elapsed.ofNanos(3000 * total.ops()));
                    assertThat(now.covers(before)).isTrue();
                    before = now;
                }
                assertThat(before.workloads().getFirst().total().ops()).isGreaterThan(1);
            }
        }
    }

    @Test
    void damageAnywhereIsRefusedOrReadButNeverThrownAsSomethingElse() throws Exception {
        Path path = writable();
        Random random = new Random(11);
        int refused = 0;
        try (RandomAccessFile file = new RandomAccessFile(path.toFile(), "rw")) {
            for (int round = 0; round < 3000; round++) {
                int at = random.nextInt(2656);
                file.seek(at);
                int sound = file.read();
                file.seek(at);
                file.write(random.nextBoolean() ? 0xFF : random.nextInt(256));
                try (SegmentFile segment = SegmentFile.open(path)) {
                    segment.read().census().workloads().forEach(Family::allOf);
                } catch (BadSegmentException e) {
                    refused++;
                }
                file.seek(at);
                file.write(sound);
            }
        }
        assertThat(refused).isBetween(100, 2900);
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 5, 100, 4096})
    void aSegmentCutShortIsRefusedBeforeAndWhileItIsMapped(int bytes) throws Exception {
        Path path = writable();
        try (SegmentFile mapped = SegmentFile.open(path);
                RandomAccessFile file = new RandomAccessFile(path.toFile(), "rw")) {
            // Often enough for the reader to be compiled, which is when a fault yields garbage first.
            for (int i = 0; i < 3000; i++) {
                mapped.read();
            }
            file.setLength(bytes);

            assertThatThrownBy(mapped::read).hasFieldOrPropertyWithValue("reason", Reason.TRUNCATED);
            assertThatThrownBy(() -> SegmentFile.open(path)).hasFieldOrPropertyWithValue("reason", Reason.TRUNCATED);
        }
    }

    @Test
    void aNewerLayoutIsRefusedByItsNumber() throws Exception {
        Path path = writable();
        try (RandomAccessFile file = new RandomAccessFile(path.toFile(), "rw")) {
            file.seek(SegmentLayout.HEADER_VERSION);
            file.write(3);
        }

        assertThatThrownBy(() -> SegmentFile.open(path))
                .hasFieldOrPropertyWithValue("reason", Reason.NEWER_VERSION)
                .hasMessageContaining("version 3");
    }

    @Test
    void copiesLinksPipesFoldersAndOtherFilesAreForeign() throws Exception {
        Path real = writable();
        Command.of("mkfifo", folder.resolve("pipe.seg")).run().succeeded();

        assertThat(List.of(
                        folder.resolve("pipe.seg"),
                        Files.copy(real, folder.resolve("copy.seg")),
                        Files.createSymbolicLink(folder.resolve("link.seg"), real),
                        Files.createDirectory(folder.resolve("folder.seg")),
                        Files.writeString(folder.resolve("notes.seg"), "not a segment at all")))
                .allSatisfy(path -> assertThatThrownBy(() -> SegmentFile.open(path))
                        .hasFieldOrPropertyWithValue("reason", Reason.FOREIGN));
    }

    private Path writable() throws IOException {
        Script.PLAIN.run(folder, EVERY_KIND_OF_RECORD, "TTCENSUS_FAMILY=gdn");
        return Files.setPosixFilePermissions(only(), PosixFilePermissions.fromString("rw-------"));
    }

    private Path only() throws IOException {
        return folder.resolve(new SegmentDirectory(folder).list().iterator().next());
    }
}
