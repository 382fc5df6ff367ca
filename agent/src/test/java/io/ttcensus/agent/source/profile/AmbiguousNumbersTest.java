package io.ttcensus.agent.source.profile;

import static io.ttcensus.agent.rig.Profiles.op;
import static org.assertj.core.api.Assertions.assertThat;

import io.ttcensus.agent.rig.Cli;
import io.ttcensus.agent.rig.Profiles;
import io.ttcensus.testing.Command;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Numbers such as 175.104, which are read by the decimal mark that the rest of the file shows, or refused. */
class AmbiguousNumbersTest {
    @TempDir
    Path folder;

    /** The cells are a time, a gap, a width and a column that is not read. Each case runs with both marks. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            175.104 0 32 1       | 896.5 0 32 1         | A/-/1 1 175
            896.000 0 32 1       | 175104.000 0 32 1    | A/-/1 1 896
            175.104 0 32 1       | 0.600 0 32 1         | A/-/1 1 175
            175.104 0 32 1       | 5 -600.25 32 1       | A/-/1 1 175
            175.104 0 32 1       | 2,345,000 0 32 1     | A/-/1 1 175
            175.104 0 32 1       | 2'345.5 0 32 1       | A/-/1 1 175
            175.104 0 32 1       | 2.345.000 0 32 1     | A/-/1 1 175104
            175.000 0 32 1       | 896,5 0 32 1         | A/-/1 1 175000
            175.104 0 32 1       | 5 -2.345.000 32 1    | A/-/1 1 175104
            175.104 0 32 1       | 5 0 4.096 1          | A/-/1 1 175104
            175.104 0 32 1       | 5 (2.345.000) 32 1   | A/-/1 1 175104
            175.104 0 32 1       | 5 −2.345.000 32 1    | A/-/1 1 175104
            175.000 0 32 1       | 896 0.5 32 1         | A/-/1 1 175
            5 0 64.000 1         | 5.5 0 32 1           | A/-/2 1 5
            5 0 64.000[60] 1     | 5,5 0 32 1           | A/-/2000 1 5
            5 0 4.096 1          | 5 0 32 1             | A/-/128 1 5
            """)
    void anotherNumberAboveOrBelowShowsTheDecimalMark(String first, String second, String row) {
        for (List<String> lines : inBothOrdersWithBothMarks(first, second)) {
            assertThat(Profiles.rows(Cli.report(Profiles.write(folder, String.join("", lines)))))
                    .contains(row);
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            175.104 0 32 1       | 896 0 32 1       | DEVICE KERNEL DURATION [ns] | no other number
            175.104 0 32 1       | 2345000 0 32 1   | DEVICE KERNEL DURATION [ns] | no other number
            175.104 0 32 1       | 896 0 32 45.3    | DEVICE KERNEL DURATION [ns] | no other number
            175.104 0 32 1       | 5 0 32 1.234.567 | DEVICE KERNEL DURATION [ns] | no other number
            175.104 50.000 32 1  | 896 600 32 1     | DEVICE KERNEL DURATION [ns] | no other number
            175.104 0 32 1       | 2'345 0 32 1     | DEVICE KERNEL DURATION [ns] | no other number
            175.000 0 32 1       | 2345000 0 32 1   | DEVICE KERNEL DURATION [ns] | no other number
            5 -1.500 32 1        | 896 600 32 1     | OP TO OP LATENCY [ns]       | no other number
            5 0 64.000 1         | 896 0 32 1       | INPUT_0_X                   | no other number
            175.104 0.5 32 1     | 2.345.000 0 32 1 | DEVICE KERNEL DURATION [ns] | disagree
            5 0 32.500 1         | 896.5 0 32 1     | INPUT_0_X                   | disagree
            """)
    void withoutExactlyOneDecimalMarkItIsRefusedWithItsLine(String first, String second, String column, String cause) {
        for (List<String> lines : inBothOrdersWithBothMarks(first, second)) {
            int line = lines.getFirst().startsWith("A") ? 2 : 3;
            Cli.assertRefused(
                    Cli.run("report", Profiles.write(folder, String.join("", lines))),
                    "line " + line + ": " + column + " \"",
                    "could have thousands or decimals",
                    cause,
                    "plain whole numbers");
        }
    }

    @Test
    void aCommaWithoutQuotesIsRefusedInWhicheverLineItIs() {
        String shifted = op("A", 1, "175,104").replace(",1\n", ",\n");

        Cli.assertRefused(Cli.run("report", Profiles.write(folder, shifted + op("B", 1, 5))), "line 2: it has 18");
        Cli.assertRefused(Cli.run("report", Profiles.write(folder, op("B", 1, 5) + shifted)), "line 3: it has 18");
        Cli.assertRefused(Cli.run("report", Profiles.write(folder, op("A", 1, "175,104"))), "line 2: it has 18");
    }

    @Test
    void linesOutsideTheRangeShowTheMarkAndAreNotRefused() {
        String mark = Profiles.signpost("mark");
        Path markOutside = Profiles.write(folder, op("A", 1, "175.104") + mark + op("B", 1, "2.345.000"));
        Path ambiguousOutside = Profiles.write(folder, op("A", 1, 5) + mark + op("B", 1, "175.104"));

        assertThat(Profiles.rows(Cli.report(markOutside, "--to", "mark"))).containsExactly("A/-/1 1 175104");
        assertThat(Profiles.rows(Cli.report(ambiguousOutside, "--to", "mark"))).containsExactly("A/-/1 1 5");
    }

    @Test
    void aLastLineThatIsCutOffShowsNoMark() {
        Path file = Profiles.write(folder, op("A", 1, "175.104") + "B,tt_dnn_device,0,{},0,175.1");

        Cli.assertRefused(Cli.run("report", file), "line 2", "\"175.104\" could have thousands or decimals");
    }

    @Test
    void aCoreCountIsReadLikeAnyOtherNumber() throws IOException {
        String header = Profiles.HEADER.replace("PM IDEAL [ns]", "CORE COUNT");
        String lines = line("A", "5,5 0 32 1.000") + line("A", "6 0 32 64,0");
        Path file = Files.writeString(folder.resolve("ops.csv"), header + lines);

        assertThat(Cli.report(file, "--split", "cores").toString()).contains("1000c", "64c");
    }

    @Test
    void shufflingTheLinesNeverChangesTheResultOrTheRefusal() {
        List<String> times = List.of(
                "896", "175104", "175.104", "175,104", "12.000", "12,000", "896.5", "896,5", "2.345.000", "1 280");
        List<String> widths = List.of("32", "32", "32", "64[60]", "64.0", "64.000", "4,096");
        Random random = new Random(1);
        int refused = 0;
        for (int file = 0; file < 200; file++) {
            List<String> lines = new ArrayList<>();
            for (int i = random.nextInt(2, 5); i > 0; i--) {
                lines.add(line("F" + i, any(times, random) + " 0 " + any(widths, random) + " 1"));
            }
            List<String> outcome = outcome(lines);
            refused += outcome.getFirst().startsWith("could have") ? 1 : 0;
            for (int shuffle = 0; shuffle < 3; shuffle++) {
                Collections.shuffle(lines, random);
                assertThat(outcome(lines)).as("%s", lines).isEqualTo(outcome);
            }
        }
        assertThat(refused).isBetween(40, 160);
    }

    /** The rows, or the cause of the refusal without the lines that it names. */
    private List<String> outcome(List<String> lines) {
        Command.Result result = Cli.run("report", "--format=json", Profiles.write(folder, String.join("", lines)));
        return result.status() == 0
                ? Profiles.rows(Cli.parse(result.out())).stream().sorted().toList()
                : List.of(result.err().replaceFirst("^.*?\" ", "").replaceAll("\"[^\"]*\" in line \\d+", ""));
    }

    private static String any(List<String> choices, Random random) {
        return choices.get(random.nextInt(choices.size())).replace(' ', '\u00a0');
    }

    private static List<List<String>> inBothOrdersWithBothMarks(String first, String second) {
        List<String> given = List.of(line("A", first), line("B", second));
        List<String> swapped = List.of(line("A", swapMarks(first)), line("B", swapMarks(second)));
        return List.of(given, given.reversed(), swapped, swapped.reversed());
    }

    private static String swapMarks(String text) {
        return text.replace('.', '#').replace(',', '.').replace('#', ',');
    }

    private static String line(String family, String cells) {
        String[] cell = cells.split(" ");
        return "%s,tt_dnn_device,0,{},\"%s\",\"%s\",1,1,32,\"%s\",,,,,,,\"%s\"\n"
                .formatted(family, cell[1], cell[0], cell[2], cell[3]);
    }
}
