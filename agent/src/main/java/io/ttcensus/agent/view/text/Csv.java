package io.ttcensus.agent.view.text;

import de.siegmar.fastcsv.writer.CsvWriter;
import de.siegmar.fastcsv.writer.LineDelimiter;
import io.ttcensus.census.model.text.Names;
import java.io.Writer;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Writes CSV, escaped so that a spreadsheet reads text as text and numbers as numbers. */
final class Csv {
    /** What a spreadsheet would run as a formula, or turn into a number, a date or a truth value. */
    private static final Pattern NOT_TEXT = Pattern.compile(
            "(?is)\\s*([=+@＝＋－＠'(#$.\\d].*|-.+|true|false|(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*[-/ ]?\\d+)");

    record Field<T>(String name, Function<T, String> cell) {}

    private Csv() {}

    /** Writes the header, and returns a consumer that writes one item. */
    static <T> Consumer<T> start(List<Field<T>> fields, Writer out) {
        CsvWriter csv = CsvWriter.builder()
                .lineDelimiter(LineDelimiter.LF)
                .bufferSize(0)
                .build(out);
        csv.writeRecord(fields.stream().map(Field::name).toList());
        return item -> csv.writeRecord(
                fields.stream().map(field -> field.cell.apply(item)).toList());
    }

    /** A spreadsheet set to semicolons starts a new cell at each one, whatever the quotes. */
    static String text(String name) {
        return Arrays.stream(Names.printable(name).split(";", -1))
                .map(part -> NOT_TEXT.matcher(part).matches() ? "'" + part : part)
                .collect(Collectors.joining(";"));
    }

    static String number(Optional<? extends Number> value) {
        return value.map(Csv::number).orElse("");
    }

    static String number(Number value) {
        return new BigDecimal(value.toString()).stripTrailingZeros().toPlainString();
    }
}
