package io.ttcensus.agent.source.profile;

import java.util.Arrays;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** The columns that are read. They differ in place by version, so they are found by name. */
enum Column {
    OP_CODE("OP CODE"),
    OP_TYPE("OP TYPE"),
    DEVICE("DEVICE ID"),
    ATTRIBUTES("ATTRIBUTES"),
    DURATION("DEVICE KERNEL DURATION [ns]"),
    GAP("OP TO OP LATENCY [ns]"),
    INPUT_W("INPUT_0_W"),
    INPUT_Z("INPUT_0_Z"),
    INPUT_Y("INPUT_0_Y"),
    INPUT_X("INPUT_0_X"),
    OUTPUT_W("OUTPUT_0_W"),
    OUTPUT_Z("OUTPUT_0_Z"),
    OUTPUT_Y("OUTPUT_0_Y"),
    OUTPUT_X("OUTPUT_0_X"),
    TRACE("METAL TRACE ID"),
    TRACE_RUN("METAL TRACE REPLAY SESSION ID"),
    DATATYPE("INPUT_0_DATATYPE"),
    SECOND_DATATYPE("INPUT_1_DATATYPE"),
    FIDELITY("MATH FIDELITY"),
    MEMORY("INPUT_0_MEMORY"),
    CORES("CORE COUNT");

    private static final Pattern NOT_LETTERS = Pattern.compile("[^a-z0-9]");
    private static final Pattern SHAPE_ENDING = Pattern.compile("padlogical$");
    private static final Map<String, Column> BY_LETTERS =
            Arrays.stream(values()).collect(Collectors.toMap(column -> letters(column.title), column -> column));

    final String title;

    Column(String title) {
        this.title = title;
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
