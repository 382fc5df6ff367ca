package io.ttcensus.agent.faults;

import static org.assertj.core.api.Assertions.assertThat;

import io.ttcensus.agent.cli.Main;
import io.ttcensus.agent.http.HttpServer;
import io.ttcensus.agent.http.Page;
import io.ttcensus.agent.http.security.AccessControl;
import io.ttcensus.agent.io.ListenAddress;
import io.ttcensus.agent.report.Report;
import io.ttcensus.agent.report.ReportJson;
import io.ttcensus.agent.report.Timelines;
import io.ttcensus.agent.rig.Agents;
import io.ttcensus.agent.rig.Cli;
import io.ttcensus.agent.rig.LargeReports;
import io.ttcensus.agent.rig.Scrape;
import io.ttcensus.testing.Command;
import java.io.IOException;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Reports that are large for the heap. */
class LargeJsonTest {
    @TempDir
    Path folder;

    @Tag("long")
    @Timeout(value = 10, unit = TimeUnit.MINUTES)
    @ParameterizedTest
    @EnumSource
    void fiftyMegabytesAreServedSavedAndComparedIn256(LargeReports shape) {
        Path saved = folder.resolve("saved.json");
        try (Command.Running server = in(256, LargeJsonTest.class, shape).start()) {
            String url = Agents.urlOf(server);
            assertThat(Scrape.get(url + "/api/v1/census").body().length).isGreaterThan(48_000_000);

            in(256, Main.class, "report", url, "--output", saved).run().succeeded();

            assertThat(in(256, Main.class, "diff", saved, url).run().succeeded().out())
                    .startsWith("PASS");
            assertThat(server.err()).hasLineCount(1);
        }
        assertThat(in(256, Main.class, "report", saved, "--format", "csv")
                        .run()
                        .succeeded()
                        .out()
                        .lines()
                        .skip(1)
                        .mapToLong(line -> Long.parseLong(line.split(",", -1)[5]))
                        .sum())
                .isEqualTo(shape.ops());
    }

    @Test
    void pastAQuarterOfTheHeapAReportIsRefusedFromAFileAnArchiveOrAnAgent() throws IOException {
        byte[] json = ("{\"formatVersion\": 1, \"workloads\": [], \"later\": [" + "1,".repeat(5 << 20) + "1]}")
                .getBytes(StandardCharsets.UTF_8);
        Path archive = folder.resolve("large.json.gz");
        try (OutputStream packed = new GZIPOutputStream(Files.newOutputStream(archive))) {
            packed.write(json);
        }
        try (HttpServer server = serve(out -> out.write(json))) {
            for (Object source : List.of(Files.write(folder.resolve("large.json"), json), archive, server.url())) {
                Cli.assertRefused(
                        in(32, Main.class, "diff", source, source).run(), "is too large", "a report of 7 MiB", "-Xmx");
            }
        }
    }

    @Test
    void whiteSpaceDoesNotCountTowardsThat() throws IOException {
        Path indented = Files.writeString(
                folder.resolve("a.json"), "{\"formatVersion\": 1," + " ".repeat(10 << 20) + "\"workloads\": []}");

        assertThat(in(32, Main.class, "report", indented).run().succeeded().out())
                .contains("Nothing has been recorded");
    }

    @Test
    void runningOutOfMemoryIsSaidInOneLineAndIsNoRegression() throws IOException {
        // Within the limit, but each number becomes eight bytes, twice over.
        Path dense = Files.writeString(
                folder.resolve("dense.json"),
                "{\"formatVersion\": 1, \"workloads\": [{\"stepLog\": {\"steps\": [{\"timeline\": {\"kind\": ["
                        + "0,".repeat(3 << 20) + "0]}}]}}]}");

        Cli.assertRefused(in(32, Main.class, "diff", dense, dense).run(), "memory ran out", "-Xmx");
    }

    /** Serves a census of that shape as the agent does. */
    public static void main(String[] arguments) throws IOException {
        Report report = LargeReports.valueOf(arguments[0]).report();
        try (HttpServer server = serve(out ->
                ReportJson.write(report, Timelines.ALL, false, new OutputStreamWriter(out, StandardCharsets.UTF_8)))) {
            System.err.println(server.url());
            System.in.readAllBytes();
        }
    }

    private static HttpServer serve(Page.Body json) {
        return new HttpServer(
                new ListenAddress("127.0.0.1", 0),
                new AccessControl(Optional.empty()),
                Map.of("/api/v1/census", _ -> new Page.Reply(200, "application/json", json)));
    }

    private static Command in(int mebibytes, Class<?> main, Object... arguments) {
        return Command.java(List.of("-Xmx" + mebibytes + "m", "-XX:+UseCompactObjectHeaders"), main, arguments);
    }
}
