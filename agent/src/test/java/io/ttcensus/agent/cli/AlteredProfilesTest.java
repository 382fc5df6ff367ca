package io.ttcensus.agent.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.CsvRecord;
import de.siegmar.fastcsv.writer.CsvWriter;
import io.ttcensus.agent.rig.Cli;
import io.ttcensus.testing.Command;
import io.ttcensus.testing.TestData;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.DoubleUnaryOperator;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

/** Real profiles, altered in each way that a build can change. */
class AlteredProfilesTest {
    private static final String TIME = "DEVICE KERNEL DURATION [ns]";
    private static final String RUN = "METAL TRACE REPLAY SESSION ID";

    private final List<List<String>> lines = new ArrayList<>();

    @TempDir
    Path folder;

    private Path original;

    @ParameterizedTest
    @CsvSource({
        "decode/llama8b_1chip.csv, 1",
        "decode/llama8b_2chips.csv, 2",
        "bh_64_clip_encoder_1.csv, 3",
        "bh_8xp150_deepseek_v3_d_p.csv, 4"
    })
    void contributionsAddUpAndTheAlteredFamilyLeadsThem(String name, long seed) throws IOException {
        original = TestData.realProfile(name);
        try (CsvReader<CsvRecord> csv = CsvReader.builder().ofCsvRecord(original)) {
            csv.forEach(line -> lines.add(line.getFields()));
        }
        Random random = new Random(seed);
        JsonNode workload = Cli.report(original).at("/workloads/0");
        List<String> families = workload.path("families")
                .valueStream()
                .filter(family -> family.path("seconds").asDouble()
                        > 0.08 * workload.at("/totals/seconds").asDouble())
                .map(family -> family.path("family").asString())
                .toList();
        String family = families.get(random.nextInt(families.size()));
        double factor = 3 + random.nextDouble();
        Predicate<List<String>> altered = line ->
                line.getFirst().replaceFirst("(Device)?(Operation|Op)?$", "").equals(family);
        Function<Function<List<String>, Stream<List<String>>>, Function<List<String>, Stream<List<String>>>> ofFamily =
                change -> line -> altered.test(line) ? change.apply(line) : Stream.of(line);

        assertLeads(
                ofFamily.apply(line -> Stream.of(changed(line, TIME, nanos -> nanos * factor))), 1, "slower", family);
        assertLeads(
                ofFamily.apply(line -> Stream.of(changed(line, TIME, nanos -> nanos / factor))), 0, "faster", family);
        assertLeads(ofFamily.apply(line -> Stream.of(line, line, line)), 1, "more", family);
        assertLeads(ofFamily.apply(_ -> Stream.of()), 0, "removed", family);
        assertLeads(
                ofFamily.apply(line -> Stream.of(line, line)
                        .map(each -> with(changed(each, TIME, nanos -> nanos * factor), "OP CODE", "Swapped"))),
                1,
                "added",
                "Swapped");
        if (workload.path("steps").asLong() > 0) {
            assertLeads(
                    line -> Stream.of(changed(line, "OP TO OP LATENCY [ns]", nanos -> nanos + 10_000 * factor)),
                    1,
                    "gaps",
                    "");
        }
        assertThat(diff(lines.stream().skip(1).flatMap(ofFamily.apply(line -> Stream.of(with(line, TIME, "")))))
                        .status())
                .isEqualTo(2);
        Command.Result longer = diff(IntStream.rangeClosed(0, 1 + random.nextInt(2))
                        .boxed()
                        .flatMap(copy ->
                                lines.stream().skip(1).map(line -> changed(line, RUN, run -> run + 1000 * copy))))
                .succeeded();
        assertThat(Cli.parse(longer.out()).at("/workloads/0/total/change").asDouble())
                .isCloseTo(0, within(1e-9));
    }

    private void assertLeads(
            Function<List<String>, Stream<List<String>>> change, int status, String kind, String family)
            throws IOException {
        Command.Result result = diff(lines.stream().skip(1).flatMap(change));
        assertThat(result.status()).as("%s %s: %s", kind, family, result.err()).isEqualTo(status);
        JsonNode diff = Cli.parse(result.out()).at("/workloads/0");

        assertThat(diff.path("contributions")
                        .valueStream()
                        .mapToDouble(part -> part.path("extraSeconds").asDouble())
                        .sum())
                .isCloseTo(
                        diff.at("/total/newSeconds").asDouble()
                                - diff.at("/total/baseSeconds").asDouble(),
                        within(1e-12));
        assertThat(List.of(
                        diff.at("/contributions/0/kind").asString(),
                        diff.at("/contributions/0/family").asString("")))
                .containsExactly(kind, family);
    }

    private Command.Result diff(Stream<List<String>> body) throws IOException {
        Path file = folder.resolve("altered.csv");
        try (CsvWriter csv = CsvWriter.builder().build(file)) {
            Stream.concat(Stream.of(lines.getFirst()), body).forEach(csv::writeRecord);
        }
        return Cli.run("diff", original, file, "--format=json");
    }

    private List<String> changed(List<String> line, String column, DoubleUnaryOperator change) {
        int index = lines.getFirst().indexOf(column);
        return index < 0 || !line.get(index).matches("[\\d.]+")
                ? line
                : with(
                        line,
                        column,
                        Long.toString(Math.round(change.applyAsDouble(Double.parseDouble(line.get(index))))));
    }

    private List<String> with(List<String> line, String column, String value) {
        List<String> copy = new ArrayList<>(line);
        copy.set(lines.getFirst().indexOf(column), value);
        return copy;
    }
}
