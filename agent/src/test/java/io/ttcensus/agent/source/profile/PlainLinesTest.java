package io.ttcensus.agent.source.profile;

import static org.assertj.core.api.Assertions.assertThat;

import io.ttcensus.agent.io.BadInputException;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.RandomDistribution;
import net.jqwik.api.Tuple;
import net.jqwik.api.constraints.IntRange;

/** FastCSV, given the whole file, is the oracle. Texts here have one character for each byte. */
class PlainLinesTest {
    private static final String TITLES = "OP CODE,OP TYPE,unused,DEVICE ID,unused,unused,ATTRIBUTES,unused";

    @Property(seed = "1", tries = 3000)
    void anyBytesGiveTheSameLinesWhereverTheBufferEnds(
            @ForAll("texts") String text,
            @ForAll("separators") char separator,
            @ForAll @IntRange(min = 1, max = 300) int bufferBytes)
            throws IOException {
        Header header = Header.find("title\n" + TITLES.replace(',', separator)).orElseThrow();
        String separated = text.replace('§', separator);

        assertThat(lines(separated, header, bufferBytes)).isEqualTo(lines(separated, header, 0));
    }

    @Example
    void theLimitOnCellsFallsAtTheSamePlace() throws IOException {
        Header header = Header.find(TITLES).orElseThrow();
        for (int separators = Cells.MOST_COLUMNS - 10; separators < Cells.MOST_COLUMNS + 10; separators++) {
            for (int shift = 0; shift < Long.BYTES; shift++) {
                String text = "a,b\n" + "x".repeat(shift) + ",".repeat(separators) + "\nc,d\n";

                assertThat(lines(text, header, PlainLines.BUFFER_BYTES)).isEqualTo(lines(text, header, 0));
            }
        }
    }

    @Provide
    Arbitrary<Character> separators() {
        return Arbitraries.of(',', ';', '\t', '|');
    }

    /** {@code §} stands for the separator. */
    @Provide
    Arbitrary<String> texts() {
        Arbitrary<String> piece = Arbitraries.frequencyOf(
                Tuple.of(40, Arbitraries.of("§", "§", "§§§")),
                Tuple.of(30, Arbitraries.of("a", "32[19]", "{'dim': 'OpType::ADD'}", " ", "\t", "-", "#")),
                Tuple.of(12, Arbitraries.of("\n", "\r\n", "\r")),
                Tuple.of(
                        8,
                        Arbitraries.of("é", "\u00a0", "\ufeff", "\u200b", "😀").map(PlainLinesTest::utf8)),
                Tuple.of(10, Arbitraries.integers().between(0, 255).map(Character::toString)),
                Tuple.of(1, Arbitraries.of("\"", "§\"a§\r\n\"\"b\"§")));
        return piece.list()
                .ofMaxSize(150)
                .withSizeDistribution(RandomDistribution.uniform())
                .map(pieces -> String.join("", pieces));
    }

    private static String utf8(String text) {
        return new String(text.getBytes(StandardCharsets.UTF_8), StandardCharsets.ISO_8859_1);
    }

    /** All that a reader of the cells can see. With no buffer, FastCSV reads every line. */
    private static List<Object> lines(String text, Header header, int bufferBytes) throws IOException {
        InputStream in = new ByteArrayInputStream(text.getBytes(StandardCharsets.ISO_8859_1));
        Cells cells = new Cells(Path.of("ops.csv"), header);
        List<Object> lines = new ArrayList<>();
        Runnable note = () -> lines.add(List.of(
                cells.line(),
                cells.count(),
                cells.spansLines(),
                cells.lacksLineBreak(),
                Arrays.stream(Column.values()).map(cells::get).toList()));
        try {
            if (bufferBytes > 0) {
                new PlainLines(in, header, cells, bufferBytes).forEach(note);
            } else {
                new CsvLines(new InputStreamReader(in, StandardCharsets.UTF_8), header.line(), header, cells)
                        .forEach(note);
            }
        } catch (BadInputException refusal) {
            lines.add(String.valueOf(refusal.getMessage()));
        }
        return lines;
    }
}
