package io.ttcensus.agent.source.profile;

import io.ttcensus.agent.io.BadInputException;
import io.ttcensus.agent.io.TextFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.stream.Stream;

/**
 * Finds a file's decimal mark from its unambiguous numbers: {@code 896.5} shows a point, and {@code 2.345.000} a comma.
 * That takes another pass over the file, which is made only when a number such as {@code 175.104} needs it.
 */
final class DecimalMark {
    private final Path file;
    private final Header header;

    /** For each mark, the first number that shows it. */
    private final Map<String, String> examples = new TreeMap<>();

    private boolean searched;
    private String whyUnknown = "no other number in the file shows which";

    DecimalMark(Path file, Header header) {
        this.file = file;
        this.header = header;
    }

    /** Refuses the ambiguous number in {@code column} unless the file shows exactly one mark. */
    String orRefuse(Cells cells, Column column) {
        if (!searched) {
            searched = true;
            search(cells);
        }
        if (examples.size() == 1) {
            return examples.keySet().iterator().next();
        }
        String cause = examples.isEmpty() ? whyUnknown : String.join(" and ", examples.values()) + " disagree on which";
        throw cells.badNumber(column, "could have thousands or decimals, and " + cause);
    }

    private void search(Cells current) {
        if (!Files.isRegularFile(file)) {
            // Nearly every time of tt-perf-report's is ambiguous, but the share beside it is not.
            learnFrom(current, Column.SHARE);
            whyUnknown = "a pipe cannot be searched for a number that shows which";
            return;
        }
        Cells cells = new Cells(file);
        try (TextFile text = TextFile.open(file, _ -> {})) {
            CsvLines lines = new CsvLines(text, header, cells);
            lines.forEach(() -> {
                if (!lines.isCutOff()
                        && !Stream.of(Column.OP_TYPE, Column.DEVICE, Column.MICROS)
                                .allMatch(cells::isEmpty)) {
                    cells.filled().forEach(column -> learnFrom(cells, column));
                }
            });
        } catch (IOException | BadInputException e) {
            whyUnknown = "the search for a number that shows which stopped at line " + cells.line();
        }
    }

    private void learnFrom(Cells cells, Column column) {
        String text = column.content == Column.Content.TEXT ? "" : cells.number(column);
        if (!text.contains(".") && !text.contains(",")) {
            return;
        }
        // A count of 4.096 cannot have a fraction, but one of 4.000 may be 4.
        boolean mayHaveFraction = column.content == Column.Content.REAL || text.endsWith("000");
        Matcher grouped = Numbers.GROUPED.matcher(text);
        boolean hasThousands = grouped.matches();
        if ((hasThousands || Numbers.UNGROUPED.matcher(text).matches())
                && !(mayHaveFraction && Numbers.AMBIGUOUS.matcher(text).matches())) {
            String thousands = hasThousands ? grouped.group("mark") : "";
            boolean point = thousands.equals(",") || (!thousands.equals(".") && text.contains("."));
            examples.computeIfAbsent(
                    point ? "." : ",", _ -> BadInputException.quote(text) + " in line " + cells.line());
        }
    }
}
