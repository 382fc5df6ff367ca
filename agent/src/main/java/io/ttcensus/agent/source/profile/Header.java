package io.ttcensus.agent.source.profile;

import io.ttcensus.agent.io.BadInputException;
import io.ttcensus.agent.io.TextFile;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * A profile's header line.
 *
 * @param offset where it starts in the text, which may have a title above it
 * @param line its number, from 1
 * @param columns in the order of the file, with an empty one for each column that is not read
 */
record Header(int offset, int line, char separator, List<Optional<Column>> columns) {
    static final String PROFILER = "\"python -m tracy -r -p -v --no-op-info-cache -m pytest TEST\"";
    static final String HOW_TO_PROFILE = "make one with " + PROFILER;

    private static final int MAX_TITLE_LINES = 100;
    private static final Pattern LINE = Pattern.compile("([^\r\n]*)(\r\n|\r|\n|\\z)");
    private static final Pattern PRINTED_TABLE = Pattern.compile("Total %.{1,20}Bound.{1,20}OP Code");
    private static final List<Column> REQUIRED =
            List.of(Column.OP_CODE, Column.OP_TYPE, Column.DURATION, Column.DEVICE, Column.ATTRIBUTES);

    /** The first line that has a profile's titles, by whichever separator finds most of them. */
    static Optional<Header> find(String head) {
        Matcher lines = LINE.matcher(head);
        for (int line = 1; line <= MAX_TITLE_LINES && lines.find(); line++) {
            int number = line;
            Optional<Header> best = ",;\t|"
                    .chars()
                    .mapToObj(separator -> split(lines.group(1), lines.start(), number, (char) separator))
                    .filter(header -> header.wanted().size() >= 2)
                    .max(Comparator.comparingInt(header -> header.wanted().size()));
            if (best.isPresent()) {
                return best;
            }
        }
        return Optional.empty();
    }

    /** Refuses a file that lacks a required column, or has a column twice. */
    static Header of(TextFile file) {
        Optional<Header> found = find(file.head());
        if (found.filter(header -> header.has(Column.OP_TYPE) || header.isDeviceReport() || header.isPerfReport())
                .isEmpty()) {
            refuseLookalike(file, found);
        }
        Header header = found.orElseThrow(() -> new BadInputException(file.path()
                + (file.head().isBlank()
                        ? " is empty"
                        : " is not a profile, since no line near its top has the titles OP CODE and OP TYPE")
                + ": pass ops_perf_results_*.csv, or " + HOW_TO_PROFILE));
        header.required().forEach(column -> header.require(column, file.path()));
        for (Column column : header.wanted()) {
            if (Collections.frequency(header.columns, Optional.of(column)) > 1) {
                throw new BadInputException(file.path() + " has two columns called " + column.title + ": delete one");
            }
        }
        return header;
    }

    /** The device's own cpp_device_perf_report.csv has names and times, and no shapes or host ops. */
    boolean isDeviceReport() {
        return has(Column.OP_NAME) && has(Column.DURATION) && !has(Column.OP_CODE);
    }

    /** The CSV of ops that tt-perf-report writes. */
    boolean isPerfReport() {
        return !has(Column.OP_TYPE)
                && !has(Column.DURATION)
                && Stream.of(Column.MICROS, Column.GAP_MICROS, Column.BOUND).anyMatch(this::has);
    }

    private List<Column> required() {
        if (isPerfReport()) {
            return List.of(Column.OP_CODE, Column.MICROS);
        }
        return isDeviceReport() ? List.of(Column.DEVICE) : REQUIRED;
    }

    Column nameColumn() {
        return isDeviceReport() ? Column.OP_NAME : Column.OP_CODE;
    }

    static BadInputException withoutNames(Path file, String evidence) {
        return new BadInputException(file + " is a device-only report without op names, since " + evidence
                + ": pass the ops_perf_results_*.csv of a run in which the host was profiled too, or "
                + HOW_TO_PROFILE);
    }

    /** The columns of this file that are read. */
    List<Column> wanted() {
        return columns.stream().flatMap(Optional::stream).toList();
    }

    boolean has(Column column) {
        return columns.contains(Optional.of(column));
    }

    /** The index in a line of the last column that is read. */
    int lastWantedIndex() {
        return columns.lastIndexOf(Optional.of(wanted().getLast()));
    }

    void require(Column column, Path file) {
        if (!has(column)) {
            throw new BadInputException(file + " has no column " + column.title
                    + ": pass the profile as the profiler wrote it, or " + HOW_TO_PROFILE);
        }
    }

    /** No title contains a separator, so a plain split is enough. */
    private static Header split(String text, int offset, int line, char separator) {
        String[] titles = text.split(Pattern.quote(String.valueOf(separator)), Cells.MAX_COLUMNS + 1);
        return new Header(
                offset,
                line,
                separator,
                Arrays.stream(titles).map(Column::titled).toList());
    }

    private static void refuseLookalike(TextFile file, Optional<Header> found) {
        if (found.filter(header -> header.has(Column.DURATION) && !header.has(Column.OP_CODE))
                .isPresent()) {
            throw withoutNames(file.path(), "it has no column OP CODE or OP NAME");
        }
        String start =
                Column.letters(file.head().substring(0, Math.min(file.head().length(), 200)));
        String what;
        if (file.head().startsWith("ARCH:")) {
            what = "the profiler's raw profile_log_device.csv: pass the ops_perf_results_*.csv from the same folder";
        } else if (start.matches(".*(opcodejoined|devicetimesum).*")) {
            what = "tt-perf-report's summary, which has no single ops: pass the file that its --csv writes";
        } else if (PRINTED_TABLE.matcher(file.head()).find()) {
            what = "tt-perf-report's text, whose times are rounded: pass the file that its --csv writes";
        } else {
            return;
        }
        throw new BadInputException(file.path() + " is " + what + ", or " + HOW_TO_PROFILE);
    }
}
