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

/**
 * A profile's header line.
 *
 * @param offset where it starts in the text, below any title
 * @param line its number, from 1
 */
record Header(int offset, int line, char separator, List<Optional<Column>> columns) {
    static final String HOW_TO_PROFILE = "make one with \"python -m tracy -r -p -v -m pytest TEST\"";

    private static final int MOST_TITLE_LINES = 100;
    private static final Pattern LINE = Pattern.compile("([^\r\n]*)(\r\n|\r|\n|\\z)");
    private static final List<Column> REQUIRED =
            List.of(Column.OP_CODE, Column.OP_TYPE, Column.DURATION, Column.DEVICE, Column.ATTRIBUTES);

    /** The first line that has a profile's titles, by whichever separator finds most of them. */
    static Optional<Header> find(String head) {
        Matcher lines = LINE.matcher(head);
        for (int line = 1; line <= MOST_TITLE_LINES && lines.find(); line++) {
            int number = line;
            Optional<Header> best = ",;\t|"
                    .chars()
                    .mapToObj(separator -> split(lines.group(1), lines.start(), number, (char) separator))
                    .filter(header -> header.known() >= 2)
                    .max(Comparator.comparingLong(Header::known));
            if (best.isPresent()) {
                return best;
            }
        }
        return Optional.empty();
    }

    /** The header of a file that has every column without which the census would be wrong. */
    static Header of(TextFile file) {
        Optional<Header> found = find(file.head());
        if (found.filter(header -> header.has(Column.OP_TYPE)).isEmpty()) {
            refuseLookalike(file);
        }
        Header header = found.orElseThrow(() -> new BadInputException(file.path()
                + (file.head().isBlank()
                        ? " is empty"
                        : " is not a profile, since no line near its top has the titles OP CODE and OP TYPE")
                + ": pass ops_perf_results_*.csv, or " + HOW_TO_PROFILE));
        REQUIRED.forEach(column -> header.require(column, file.path()));
        for (Column column : Column.values()) {
            if (Collections.frequency(header.columns, Optional.of(column)) > 1) {
                throw new BadInputException(file.path() + " has two columns called " + column.title + ": delete one");
            }
        }
        return header;
    }

    boolean has(Column column) {
        return columns.contains(Optional.of(column));
    }

    /** Where in a line the last column that is read stands, from 0. */
    int lastWantedPlace() {
        return Arrays.stream(Column.values())
                .mapToInt(column -> columns.indexOf(Optional.of(column)))
                .max()
                .orElseThrow();
    }

    void require(Column column, Path file) {
        if (!has(column)) {
            throw new BadInputException(file + " has no column " + column.title
                    + ": pass the profile as the profiler wrote it, or " + HOW_TO_PROFILE);
        }
    }

    private long known() {
        return columns.stream().flatMap(Optional::stream).count();
    }

    /** No title has a separator in it, so quotes need no care here. */
    private static Header split(String text, int offset, int line, char separator) {
        String[] titles = text.split(Pattern.quote(String.valueOf(separator)), Cells.MOST_COLUMNS + 1);
        return new Header(
                offset,
                line,
                separator,
                Arrays.stream(titles).map(Column::titled).toList());
    }

    private static void refuseLookalike(TextFile file) {
        String start =
                Column.letters(file.head().substring(0, Math.min(file.head().length(), 200)));
        String what;
        if (file.head().startsWith("ARCH:")) {
            what = "the profiler's raw profile_log_device.csv: pass the ops_perf_results_*.csv beside it";
        } else if (start.startsWith("globalcallcountmetaltraceid")) {
            what = "cpp_device_perf_report.csv, which has no op names or shapes: pass ops_perf_results_*.csv";
        } else if (start.startsWith("idtotalboundopcode") || start.startsWith("totalopcode")) {
            what = "the output of tt-perf-report: pass the ops_perf_results_*.csv that it was made from";
        } else {
            return;
        }
        throw new BadInputException(file.path() + " is " + what + ", or " + HOW_TO_PROFILE);
    }
}
