package io.ttcensus.agent.source.profile;

import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The columns that are read. Their order depends on the profiler's version, so they are found by title. */
final class Column {
    private static final int MAX_INPUTS = 64;
    private static final int MAX_OUTPUTS = 16;
    private static final Pattern NOT_LETTERS = Pattern.compile("[^a-z0-9]");
    private static final Map<String, Column> BY_LETTERS = new HashMap<>();

    static final Column OP_CODE = new Column("OP CODE", Content.TEXT);
    static final Column OP_TYPE = new Column("OP TYPE", Content.TEXT);
    static final Column OP_NAME = new Column("OP NAME", Content.TEXT);
    static final Column CALL = new Column("GLOBAL CALL COUNT", Content.WHOLE);
    static final Column SUB_DEVICE = new Column("SUB DEVICE ID", Content.TEXT);
    static final Column KERNEL_START = new Column("DEVICE KERNEL START CYCLE", Content.REAL);
    static final Column KERNEL_END = new Column("DEVICE KERNEL END CYCLE", Content.REAL);
    static final Column DEVICE = new Column("DEVICE ID", Content.WHOLE);
    static final Column ATTRIBUTES = new Column("ATTRIBUTES", Content.TEXT);
    static final Column DURATION = new Column("DEVICE KERNEL DURATION [ns]", Content.REAL);
    static final Column GAP = new Column("OP TO OP LATENCY [ns]", Content.REAL);
    static final Column HOST_DURATION = new Column("HOST DURATION [ns]", Content.REAL);
    static final Column TRACE = new Column("METAL TRACE ID", Content.WHOLE);
    static final Column TRACE_RUN = new Column("METAL TRACE REPLAY SESSION ID", Content.WHOLE);
    static final Column FIDELITY = new Column("MATH FIDELITY", Content.TEXT);
    static final Column CORES = new Column("CORE COUNT", Content.WHOLE);
    static final Column ARCHITECTURE = new Column("DEVICE ARCH", Content.TEXT);
    static final Column CHIP_CORES = new Column("AVAILABLE WORKER CORE COUNT", Content.WHOLE);
    static final Column START_CYCLE = new Column("DEVICE FW START CYCLE", Content.REAL);
    static final Column END_CYCLE = new Column("DEVICE FW END CYCLE", Content.REAL);
    static final Column FIRMWARE_DURATION = new Column("DEVICE FW DURATION [ns]", Content.REAL);
    static final Column COMPUTE_KERNELS = new Column("COMPUTE KERNEL SOURCE", Content.TEXT);
    static final Column MOVEMENT_KERNELS = new Column("DATA MOVEMENT KERNEL SOURCE", Content.TEXT);

    // Only tt-perf-report has these. Its other titles differ from those above in nothing but their spelling.
    static final Column SHARE = new Column("Total %", Content.REAL);
    static final Column BOUND = new Column("Bound", Content.TEXT);
    static final Column SLOWEST_DEVICE = new Column("Device", Content.WHOLE);
    static final Column MICROS = new Column("Device Time", Content.REAL);
    static final Column GAP_MICROS = new Column("Op-to-Op Gap", Content.REAL);
    static final Column CORES_USED = new Column("Cores", Content.WHOLE);
    static final Column OUTPUT_TYPE = new Column("Output Datatype", Content.TEXT);
    static final Column DRAM_SHARDED = new Column("DRAM Sharded", Content.TEXT);
    static final Column BLOCK_WIDTH = new Column("Inner Dim Block Size", Content.WHOLE);
    static final Column SUBBLOCK_HEIGHT = new Column("Output Subblock H", Content.WHOLE);
    static final Column SUBBLOCK_WIDTH = new Column("Output Subblock W", Content.WHOLE);

    static final List<OfTensor> INPUTS = OfTensor.numbered("INPUT_", MAX_INPUTS);
    static final List<OfTensor> OUTPUTS = OfTensor.numbered("OUTPUT_", MAX_OUTPUTS);

    final String title;
    final Content content;
    /** From 0 to below {@link #count()}. */
    final int index;

    /** What its cells hold. {@link Numbers} reads whole and real numbers. */
    enum Content {
        TEXT,
        WHOLE,
        REAL
    }

    /** The columns of one tensor. Its {@code sides} are W, Z, Y and X. */
    record OfTensor(List<Column> sides, Column type, Column layout, Column memory) {
        private static List<OfTensor> numbered(String prefix, int count) {
            return IntStream.range(0, count)
                    .mapToObj(number -> prefix + number + "_")
                    .map(start -> new OfTensor(
                            Stream.of("W", "Z", "Y", "X")
                                    .map(side -> new Column(start + side, Content.WHOLE))
                                    .toList(),
                            new Column(start + "DATATYPE", Content.TEXT),
                            new Column(start + "LAYOUT", Content.TEXT),
                            new Column(start + "MEMORY", Content.TEXT)))
                    .toList();
        }

        Stream<Column> all() {
            return Stream.concat(sides.stream(), Stream.of(type, layout, memory));
        }
    }

    private Column(String title, Content content) {
        this.title = title;
        this.content = content;
        index = BY_LETTERS.size();
        BY_LETTERS.put(letters(title), this);
    }

    static int count() {
        return BY_LETTERS.size();
    }

    /** Ignores case, spacing, punctuation and the suffix {@code _PAD[LOGICAL]} that newer versions add to shapes. */
    static Optional<Column> titled(String title) {
        return Optional.ofNullable(BY_LETTERS.get(letters(title).replaceFirst("padlogical$", "")));
    }

    static String letters(String text) {
        return NOT_LETTERS.matcher(text.toLowerCase(Locale.ROOT)).replaceAll("");
    }
}
