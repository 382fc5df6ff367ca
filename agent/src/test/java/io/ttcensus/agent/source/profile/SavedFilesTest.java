package io.ttcensus.agent.source.profile;

import static io.ttcensus.agent.rig.Profiles.op;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;

import io.ttcensus.agent.rig.Cli;
import io.ttcensus.agent.rig.Profiles;
import io.ttcensus.testing.Command;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Profiles as people really save them: the same result as the clean file, or a message that names the cause. */
class SavedFilesTest {
    private static final String CLEAN = Profiles.HEADER
            + op("A", 1, 175_104)
            + Profiles.signpost("mark")
            + op("B", 40, 2_345_000)
            + op("A", 1, 896);
    private static final List<String> ROWS = List.of("A/-/1 2 176000", "B/-/40 1 2345000");

    @TempDir
    Path folder;

    static Stream<Arguments> sameResult() {
        String semicolons = CLEAN.replace(',', ';');
        return Stream.of(
                        entry("a byte order mark", "\uFEFF" + CLEAN),
                        entry("CRLF", CLEAN.replace("\n", "\r\n")),
                        entry("CR", CLEAN.replace('\n', '\r')),
                        entry("no last line break", CLEAN.strip()),
                        entry("tabs", CLEAN.replace(',', '\t')),
                        entry("a separator hint", "sep=;\n" + semicolons),
                        entry(
                                "decimal commas",
                                semicolons.replace("175104", "175104,0").replace(";896", ";896,000")),
                        entry(
                                "dots in thousands",
                                semicolons.replace("175104", "175.104").replace("2345000", "2.345.000,00")),
                        entry(
                                "commas in thousands",
                                CLEAN.replace("175104", "\"175,104\"")
                                        .replace("2345000", "\"23,45,000\"")
                                        .replace("1280[", "1 280[")),
                        entry(
                                "spaces in thousands",
                                CLEAN.replace("175104", "175\u202f104").replace("2345000", "2'345'000")),
                        entry(
                                "three decimals",
                                CLEAN.replace("175104", "175104.000").replace(",896", ",896.000")),
                        entry("an exponent with every digit", CLEAN.replace("175104", "1.75104E+05")),
                        entry("a title", "Run of \"Monday, 3 March\n\n,,,\n" + CLEAN),
                        entry(
                                "empty rows and a note",
                                CLEAN.replace("\nB", "\n\n" + ",".repeat(16) + "\nB") + "\nExported by hand\n"),
                        entry(
                                "other letter case",
                                CLEAN.replace(Profiles.HEADER, Profiles.HEADER.toLowerCase(Locale.ROOT))
                                        .replace("tt_dnn", "TT_DNN")),
                        entry("spaces around cells", CLEAN.replace(",", " , ")),
                        entry("quotes everywhere", CLEAN.replaceAll("[^,\n]+", "\"$0\"")),
                        entry("a separator ending each line", CLEAN.replace("\n", ",\n")),
                        entry("the header again", CLEAN.replace("\nB", "\n" + Profiles.HEADER + "B")),
                        entry(
                                "reversed columns",
                                CLEAN.lines()
                                        .map(line -> String.join(
                                                        ",",
                                                        List.of(line.split(",", -1))
                                                                .reversed()) + "\n")
                                        .collect(Collectors.joining())),
                        entry("an unused column deleted", CLEAN.replaceAll(",[^,\n]*\n", "\n")))
                .map(variant -> Arguments.of(variant.getKey(), variant.getValue()));
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource
    void sameResult(String variant, String text) throws IOException {
        assertThat(Profiles.rows(Cli.report(save("ops.csv", text.getBytes(StandardCharsets.UTF_8)))))
                .isEqualTo(ROWS);
    }

    static Stream<Arguments> refused() {
        return Stream.of(
                        entry(
                                "line 2: DEVICE KERNEL DURATION [ns] \"1.75E+05\" has lost its last digits",
                                CLEAN.replace("175104", "1.75E+05")),
                        entry("\"175.104\" could have thousands or decimals", CLEAN.replace("175104", "175.104")),
                        entry("\"175.000\" could have thousands or decimals", Profiles.HEADER + op("A", 1, "175.000")),
                        entry(
                                "line 3: DEVICE KERNEL DURATION [ns] \"####\" is not a number",
                                "title\n" + CLEAN.replace("175104", "####")),
                        entry("is not a whole number", CLEAN.replace("1280[", "1280.5[")),
                        entry("INPUT_0_Y is empty and the rest", CLEAN.replace("32[19]", "")),
                        entry("no column ATTRIBUTES", CLEAN.replace("ATTRIBUTES", "x")),
                        entry("no column INPUT_0_Y", CLEAN.replace("INPUT_0_Y", "x")),
                        entry("no column OUTPUT_0_X", CLEAN.replace("OUTPUT_0_X", "x") + op("Concat", 1, 1)),
                        entry("two columns called DEVICE ID", CLEAN.replace("PM IDEAL [ns]", "Device ID")),
                        entry("line 4: it has 18 cells and the header 17", CLEAN.replace("2345000", "2345,000")),
                        entry("line 4: it has 6 cells", CLEAN.replaceAll("2345000.*", "2345")),
                        entry("line 4: a quote opens here", CLEAN.replace("2345000", "\"2345000")),
                        entry("lost its letter case", Profiles.HEADER + op("MATMULDEVICEOPERATION", 1, 1)),
                        entry(
                                "a second profile with other columns",
                                CLEAN + Profiles.HEADER.replace("DEVICE ID,", "DEVICE ID,ARCH,")),
                        entry("a cell has over 1048576 characters", CLEAN + "\"" + "x".repeat(3 << 20)),
                        entry("16384 cells", CLEAN + ",".repeat(20_000)),
                        entry("has no device timings: profile again", Profiles.HEADER + op("A", 1, "")),
                        entry("profile_log_device.csv", "ARCH: blackhole, CHIP_FREQ[MHz]: 1350\n"),
                        entry(
                                "device-only report without op names",
                                "GLOBAL CALL COUNT,METAL TRACE ID,DEVICE ID,DEVICE KERNEL DURATION [ns]\n"),
                        entry("no column Device Time", "ID,Total %,Bound,OP Code,Device\n"),
                        entry("tt-perf-report's summary", "Total % [%],Op Code,Device Time Sum [μs]\n"),
                        entry("is a workbook", "PK\3\4 and so on"),
                        entry("is not a profile", "name,age\nx,3\n"),
                        entry("is empty", ""))
                .map(variant -> Arguments.of(variant.getKey(), variant.getValue()));
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource
    void refused(String cause, String text) throws IOException {
        Cli.assertRefused(Cli.run("report", save("ops.csv", text.getBytes(StandardCharsets.UTF_8))), cause, "ops.csv");
    }

    @ParameterizedTest
    @ValueSource(strings = {"UTF-16", "UTF-16LE", "UTF-16BE", "x-UTF-16LE-BOM", "X-UTF-32LE-BOM", "windows-1252"})
    void otherEncodingsAreReadPlainOrCompressed(String encoding) throws IOException {
        byte[] bytes = ("Übersicht\n" + CLEAN).getBytes(encoding);

        assertThat(Profiles.rows(Cli.report(save("ops.csv", bytes)))).isEqualTo(ROWS);
        assertThat(Profiles.rows(Cli.report(save("ops.csv.gz", gzip(bytes))))).isEqualTo(ROWS);
    }

    @ParameterizedTest
    @ValueSource(strings = {"UTF-8", "UTF-16", "windows-1252"})
    void linesFarBelowATitleAndAfterAQuoteKeepTheirNumbers(String encoding) throws IOException {
        String many = op("Ä€", 1, 1).repeat(20_000);
        String text = "Größe €\n" + Profiles.HEADER + many + op("\"B\"", 1, 2) + many;

        assertThat(Cli.report(save("ops.csv", text.getBytes(encoding)))
                        .at("/workloads/0/families/0/ops")
                        .asInt())
                .isEqualTo(40_000);
        Cli.assertRefused(
                Cli.run("report", save("ops.csv", (text + op("A", 1, "x")).getBytes(encoding))), "line 40004:");
    }

    @Test
    void aColumnWhoseLossCannotBeMadeGoodIsNamedInAWarning() throws IOException {
        String text = CLEAN.replace("{}", "").replace("OP TO OP", "x").replace("REPLAY SESSION", "x");

        assertThat(Cli.run("report", save("ops.csv", text.getBytes(StandardCharsets.UTF_8)))
                        .succeeded()
                        .err())
                .contains("ATTRIBUTES is empty", "OP TO OP LATENCY [ns] is missing", "SESSION ID is missing");
    }

    @Test
    void gzipFilesThatWereJoinedAreReadToTheEnd() throws IOException {
        Path file = save("ops.csv.gz", gzip(Profiles.HEADER.getBytes(StandardCharsets.UTF_8)));
        for (int i = 0; i < 3000; i++) {
            Files.write(file, gzip(op("A", 1, 1).getBytes(StandardCharsets.UTF_8)), StandardOpenOption.APPEND);
        }

        assertThat(Profiles.rows(Cli.report(file))).containsExactly("A/-/1 3000 3000");
    }

    @Test
    void aLastLineCutOffAnywhereIsReportedAndTheRestIsUsed() throws IOException {
        String last = op("C", 1, 123_456);
        for (int length = 1; length < last.length() - 2; length++) {
            Command.Result result = Cli.run(
                    "report",
                    "--format=json",
                    save("ops.csv", (CLEAN + last.substring(0, length)).getBytes(StandardCharsets.UTF_8)));

            assertThat(Profiles.rows(Cli.parse(result.succeeded().out()))).isEqualTo(ROWS);
            assertThat(result.err()).contains("line 6, the last, is cut off");
        }
    }

    @Test
    void aGzipFileCutOffIsReportedAndTheRestIsUsed() throws IOException {
        Random random = new Random(3);
        String lines = Stream.generate(() -> op("A", 1, 1000 + random.nextInt(9000)))
                .limit(20_000)
                .collect(Collectors.joining());
        byte[] whole = gzip((Profiles.HEADER + lines).getBytes(StandardCharsets.UTF_8));
        Command.Result result =
                Cli.run("report", "--format=json", save("ops.csv.gz", Arrays.copyOf(whole, whole.length / 2)));

        assertThat(result.succeeded().err()).contains("the compressed file is cut off");
        assertThat(Cli.parse(result.out()).at("/workloads/0/families/0/ops").asInt())
                .isBetween(9000, 11_000);
    }

    @Test
    void aFolderMeansTheOneProfileInside() throws IOException {
        Cli.assertRefused(Cli.run("report", folder), "holds no profile");
        save("profile_log_device.csv", "ARCH: blackhole\n".getBytes(StandardCharsets.UTF_8));
        Cli.assertRefused(Cli.run("report", folder), "the profiler's raw profile_log_device.csv");

        Files.writeString(Files.createDirectory(folder.resolve("2026_01_01")).resolve("ops_perf_results.csv"), CLEAN);
        assertThat(Profiles.rows(Cli.report(folder))).isEqualTo(ROWS);

        save("other.csv", CLEAN.getBytes(StandardCharsets.UTF_8));
        Cli.assertRefused(Cli.run("report", folder), "several profiles", "other.csv");
    }

    private Path save(String name, byte[] bytes) throws IOException {
        return Files.write(folder.resolve(name), bytes);
    }

    private static byte[] gzip(byte[] bytes) throws IOException {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        try (OutputStream gzip = new GZIPOutputStream(out)) {
            gzip.write(bytes);
        }
        return out.toByteArray();
    }
}
