package io.ttcensus.bindings.segment;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.ttcensus.census.model.StepLog;
import io.ttcensus.census.model.Tally;
import io.ttcensus.census.model.Variant;
import io.ttcensus.census.model.Workload;
import io.ttcensus.testing.Command;
import io.ttcensus.testing.Script;
import io.ttcensus.testing.StepLines;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class VariantRecordsTest {
    private static final String TWO_VARIANTS_AND_A_BATCH = """
            key 0 f g 1
            record 1e-6 1
            described first
            record 2e-6 2
            described second
            record 3e-6 4
            batched 4
            record 1e-3 1
            """;

    @TempDir
    Path folder;

    @Test
    void underABusyWriterVariantsAddUpToTheirRowNeverFallAndKeepTheirStrings() throws Exception {
        try (Command.Running writer = Script.PLAIN.start(folder)) {
            Script.tell(writer, "key 0 f g 1\ndescribed first\nrecord 3e-6 1\n");
            try (SegmentFile segment = SegmentFile.open(only())) {
                Workload before = read(segment);
                String first = specs(before).getFirst();
                writer.send("variants 0 500 1\ndescribed busy\nthreads 2 4000000000 3e-6\n");
                for (int changes = 0; changes < 40 || before.variants().size() < 502; ) {
                    Workload now = read(segment);
                    Tally variants = Tally.sum(now.variants().values().stream());
                    assertThat(variants.ops()).isEqualTo(now.total().ops());
                    assertThat(variants.time()).isEqualTo(now.total().time());
                    assertThat(now.covers(before)).isTrue();
                    assertThat(specs(now).getFirst()).isSameAs(first);
                    changes += now.equals(before) ? 0 : 1;
                    before = now;
                }
            }
        }
    }

    @Test
    void aSpecThatChangesUnderTheReaderIsReadAfresh() throws Exception {
        ByteBuffer bytes = recorded(TWO_VARIANTS_AND_A_BATCH);
        try (SegmentFile segment = SegmentFile.open(only())) {
            assertThat(specs(read(segment))).containsExactly("first", "second");
            bytes.put(records(bytes, SegmentLayout.KIND_SPEC).getFirst() + SegmentLayout.TEXT_BYTES, (byte) 'F');

            assertThat(specs(read(segment))).containsExactly("First", "second");
        }
    }

    @Test
    void aReaderThatSkipsTheNewKindsHasTheSameRows() throws Exception {
        ByteBuffer bytes = recorded(TWO_VARIANTS_AND_A_BATCH);
        Workload whole = read();
        for (int kind : List.of(SegmentLayout.KIND_SPEC, SegmentLayout.KIND_VARIANT)) {
            records(bytes, kind).forEach(record -> bytes.putInt(record + SegmentLayout.RECORD_KIND, 1000));
        }

        assertThat(read().variants()).isEmpty();
        assertThat(read().withVariants(whole.variants())).isEqualTo(whole);
    }

    @Test
    void aReaderThatSkipsLogsAndTrendsHasTheSameCounts() throws Exception {
        ByteBuffer bytes = recorded(StepLines.repeat(9, StepLines.step(30, "0 f 20")) + StepLines.step(90, "0 f 80 1"));
        Workload whole = read();
        for (int kind : List.of(SegmentLayout.KIND_LOG, SegmentLayout.KIND_GROWTH)) {
            records(bytes, kind).forEach(record -> bytes.putInt(record + SegmentLayout.RECORD_KIND, 1000));
        }

        assertThat(whole.log().slowestFirst()).hasSize(1);
        assertThat(read()).isEqualTo(whole.with(StepLog.NONE));
    }

    @Test
    void atTheHighestKeyLimitTheFileIsOneThatEveryReleaseOpens() throws Exception {
        Script.PLAIN.run(folder, "step 1\n", "TTCENSUS_MAX_KEYS=65536");

        assertThat(Files.size(only())).isLessThanOrEqualTo(256L << 20);
    }

    @Test
    void aVariantMustNameASpecAndACleanCellThatNoOtherHas() throws Exception {
        ByteBuffer bytes = recorded(TWO_VARIANTS_AND_A_BATCH);
        List<Integer> variants = records(bytes, SegmentLayout.KIND_VARIANT);
        int deviceKey = variants.getLast() + SegmentLayout.VARIANT_BLOCK;
        int spec = variants.getLast() + SegmentLayout.VARIANT_SPEC;
        int taken = bytes.getInt(variants.getFirst() + SegmentLayout.VARIANT_BLOCK);
        int name = records(bytes, SegmentLayout.KIND_TEXT).getFirst();

        for (int wrong : List.of(taken, name, 0, -64, bytes.getInt(deviceKey) + 64, Integer.MAX_VALUE - 63)) {
            assertRefused(bytes, deviceKey, wrong, "refers to one that is not there");
            assertRefused(bytes, spec, wrong, "refers to one that is not there");
        }
        int key = records(bytes, SegmentLayout.KIND_KEY).getFirst();
        assertRefused(bytes, key + SegmentLayout.KEY_DEPTH, 4, "a batch has a variant");
    }

    @Test
    void aSpecMustFitItsRecordAndItsBound() throws Exception {
        ByteBuffer bytes = recorded("key 0 f g 1\nvariants 0 1 4095\nvariants 0 1 1\n");
        List<Integer> specs = records(bytes, SegmentLayout.KIND_SPEC);

        for (int wrong : List.of(0, -1, Variant.MAX_SPEC_BYTES + 1)) {
            assertRefused(bytes, specs.getFirst() + SegmentLayout.TEXT_LENGTH, wrong, "length is impossible");
        }
        assertRefused(bytes, specs.getLast() + SegmentLayout.TEXT_LENGTH, 64, "overruns its record");
    }

    @Test
    void moreSpecsThanAProbeWritesAreRefused() throws Exception {
        ByteBuffer bytes = recorded("key 0 f g 1\nvariants 0 8192 1\n");
        int variant = records(bytes, SegmentLayout.KIND_VARIANT).getLast();
        bytes.putInt(variant + SegmentLayout.TEXT_LENGTH, 1);

        assertRefused(bytes, variant + SegmentLayout.RECORD_KIND, SegmentLayout.KIND_SPEC, "too many specs");
    }

    private void assertRefused(ByteBuffer bytes, int field, int wrong, String reason) {
        int sound = bytes.getInt(field);
        bytes.putInt(field, wrong);
        assertThatThrownBy(this::read).isInstanceOf(BadSegmentException.class).hasMessageContaining(reason);
        bytes.putInt(field, sound);
    }

    /** The segment's bytes, mapped so that a change shows in the file. */
    private ByteBuffer recorded(String lines) throws IOException {
        Script.PLAIN.run(folder, lines);
        Files.setPosixFilePermissions(only(), PosixFilePermissions.fromString("rw-------"));
        try (FileChannel file = FileChannel.open(only(), StandardOpenOption.READ, StandardOpenOption.WRITE)) {
            return file.map(FileChannel.MapMode.READ_WRITE, 0, file.size()).order(ByteOrder.nativeOrder());
        }
    }

    private static List<Integer> records(ByteBuffer bytes, int kind) {
        List<Integer> found = new ArrayList<>();
        long end = bytes.getLong(SegmentLayout.HEADER_HIGH_WATER);
        for (int at = SegmentLayout.HEADER_BYTES; at < end; at += bytes.getInt(at + SegmentLayout.RECORD_BYTES)) {
            if (bytes.getInt(at + SegmentLayout.RECORD_KIND) == kind) {
                found.add(at);
            }
        }
        return found;
    }

    private static List<String> specs(Workload workload) {
        return workload.variants().keySet().stream().map(Variant::spec).toList();
    }

    private Workload read() throws IOException, BadSegmentException {
        try (SegmentFile segment = SegmentFile.open(only())) {
            return read(segment);
        }
    }

    private static Workload read(SegmentFile segment) throws BadSegmentException {
        return segment.read().census().workloads().getFirst();
    }

    private Path only() throws IOException {
        return folder.resolve(new SegmentDirectory(folder).list().iterator().next());
    }
}
