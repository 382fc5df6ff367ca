package io.ttcensus.agent.source.profile;

import java.util.Arrays;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** The columns that are read. They differ in place by version, so they are found by name. */
enum Column {
    OP_CODE("OP CODE", Content.TEXT),
    OP_TYPE("OP TYPE", Content.TEXT),
    DEVICE("DEVICE ID", Content.WHOLE),
    ATTRIBUTES("ATTRIBUTES", Content.TEXT),
    DURATION("DEVICE KERNEL DURATION [ns]", Content.REAL),
    GAP("OP TO OP LATENCY [ns]", Content.REAL),
    INPUT_W("INPUT_0_W", Content.WHOLE),
    INPUT_Z("INPUT_0_Z", Content.WHOLE),
    INPUT_Y("INPUT_0_Y", Content.WHOLE),
    INPUT_X("INPUT_0_X", Content.WHOLE),
    OUTPUT_W("OUTPUT_0_W", Content.WHOLE),
    OUTPUT_Z("OUTPUT_0_Z", Content.WHOLE),
    OUTPUT_Y("OUTPUT_0_Y", Content.WHOLE),
    OUTPUT_X("OUTPUT_0_X", Content.WHOLE),
    TRACE("METAL TRACE ID", Content.WHOLE),
    TRACE_RUN("METAL TRACE REPLAY SESSION ID", Content.WHOLE),
    DATATYPE("INPUT_0_DATATYPE", Content.TEXT),
    SECOND_DATATYPE("INPUT_1_DATATYPE", Content.TEXT),
    FIDELITY("MATH FIDELITY", Content.TEXT),
    MEMORY("INPUT_0_MEMORY", Content.TEXT),
    CORES("CORE COUNT", Content.WHOLE);

    private static final Pattern NOT_LETTERS = Pattern.compile("[^a-z0-9]");
    private static final Pattern SHAPE_ENDING = Pattern.compile("padlogical$");
    private static final Map<String, Column> BY_LETTERS =
            Arrays.stream(values()).collect(Collectors.toMap(column -> letters(column.title), column -> column));

    final String title;
    final Content content;

    /** {@link Numbers} reads all but text. */
    enum Content {
        TEXT,
        WHOLE,
        REAL
    }

    Column(String title, Content content) {
        this.title = title;
        this.content = content;
    }

    /** Case, spacing and punctuation do not count, nor the ending that newer versions give to shapes. */
    static Optional<Column> titled(String title) {
        return Optional.ofNullable(
                BY_LETTERS.get(SHAPE_ENDING.matcher(letters(title)).replaceFirst("")));
    }

    static String letters(String text) {
        return NOT_LETTERS.matcher(text.toLowerCase(Locale.ROOT)).replaceAll("");
    }
}
