package io.ttcensus.agent.daemon;

import static org.assertj.core.api.Assertions.assertThat;

import io.ttcensus.agent.report.ReportJson;
import io.ttcensus.agent.rig.Agents;
import io.ttcensus.agent.rig.Cli;
import io.ttcensus.agent.rig.Golden;
import io.ttcensus.agent.rig.Scrape;
import io.ttcensus.census.model.Census;
import io.ttcensus.testing.CapturedTree;
import io.ttcensus.testing.Command;
import io.ttcensus.testing.Script;
import io.ttcensus.testing.SegmentFolders;
import io.ttcensus.testing.TestData;
import java.io.ByteArrayInputStream;
import java.io.StringReader;
import java.net.URI;
import java.net.http.HttpResponse;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.zip.GZIPInputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class AgentTest {
    private static final String EVERYTHING = """
            key 0 gdn delta 128
            record 1e-4 3
            record-step 1 0.01
            key 1 gdn conv 256
            record 738.2e-6 4
            recovered 4502e-6 2 4
            begin 0
            fail 0
            batched 4
            record 1e-3 2
            record nan 1
            lost unjoined 7
            record-step 2 0.05
            """;

    @TempDir
    Path segments;

    @Test
    void eightThreadsOfAMillionAreCountedExactlyWhileScraped() {
        try (Agent agent = Agents.start(segments);
                Command.Running decode = Script.PLAIN.start(segments)) {
            decode.send("key 0 f g 1\n" + "threads 8 250000 0\nsleep 0.05\n".repeat(4) + "say done\n");
            List<Double> seen = new ArrayList<>();
            Scrape last = Agents.scrapeUntil(agent.url(), scrape -> {
                seen.add(scrape.sum("descriptors_total"));
                return decode.out().contains("done") && seen.getLast() >= 8e6;
            });
            decode.finish().succeeded();

            assertThat(seen).isSorted();
            assertThat(last.value("descriptors_total")).isEqualTo(8e6);
            Scrape ended = Agents.scrapeUntil(agent.url(), scrape -> scrape.value("segments_live") == 0);
            assertThat(ended.value("descriptors_total")).isEqualTo(8e6);
            assertThat(ended.value("family_duration_seconds_count")).isEqualTo(8e6);
        }
    }

    @Test
    void theyAreExactTooWhenTheAgentStartsAfterTheProgramHasEndedAndAfterARestart() {
        Script.PLAIN.run(segments, "key 0 f g 1\nthreads 8 1000000 3e-6\n");

        for (int start = 0; start < 2; start++) {
            try (Agent agent = Agents.start(segments)) {
                assertThat(Scrape.of(agent.url()).value("descriptors_total")).isEqualTo(8e6);
                assertThat(Scrape.of(agent.url()).value("descriptor_seconds_total"))
                        .isEqualTo(24);
            }
        }
    }

    @Test
    void theScrapeIsExactlyTheGoldenOneAndPromtoolIsContent() throws Exception {
        Script.PLAIN.run(segments, EVERYTHING, "PN_TT_ONCARD_BATCH_FAMILY=gdn,Gdn");
        try (Agent agent = Agents.start(segments)) {
            Scrape scrape = Scrape.of(agent.url());

            scrape.assertPromtoolAccepts();
            Golden.assertMatches(
                    "scrape.txt",
                    scrape.text()
                            .replaceAll("((?:collector_duration|start_time)_seconds\\{.*}) .*", "$1 (varies)")
                            // A failure's time is measured, and on several chips it enters the scale of every family's
                            // parts.
                            .replaceAll(
                                    "(failed_seconds_total\\{.*}|token_part_seconds\\{family=\"gdn.*}) .*",
                                    "$1 (varies)")
                            .replaceAll("(?m)^(# \\w+ )?(jvm|process)_.*\n", "")
                            .replaceAll("(build_info)\\{.*}", "$1{(varies)}"));
            assertThat(Files.readString(TestData.project("docs/reference/metrics.md")))
                    .contains(scrape.metricNames().stream()
                            .map(name -> "`" + name.replace("ttcensus_", "") + "`")
                            .toList());
        }
    }

    @Test
    void hostileNamesLeaveTheScrapeValidAndStayWhole() {
        Script.PLAIN.run(segments, """
                key 0 a"b\\c line%0Abreak%0D 1
                record 1 1
                key 0 %FF%C0 }%20#%1B 1
                record 1 1
                """, "TTCENSUS_WORKLOAD=w\"\n");
        try (Agent agent = Agents.start(segments)) {
            Scrape scrape = Scrape.of(agent.url());

            scrape.assertPromtoolAccepts();
            assertThat(scrape.text())
                    .contains("family=\"a\\\"b\\\\c\",function=\"line\\nbreak\r\"", "family=\"\uFFFD\uFFFD\"");
            assertThat(Cli.report(agent.url()).at("/workloads/0/name").asString())
                    .isEqualTo("w\"\n");
            assertThat(Cli.run("report", agent.url()).succeeded().out())
                    .contains("line\\nbreak")
                    .doesNotContain("\033", "\r");
        }
    }

    @Test
    void seriesFollowThePresentState() {
        try (Agent agent = Agents.start(segments);
                Command.Running decode = Script.PLAIN.start(segments)) {
            Script.tell(decode, "key 2 f g 1\nbegin 0\n");
            Agents.scrapeUntil(
                    agent.url(), scrape -> scrape.sum("inflight_oldest_seconds", "device=2", "family=f") > 0.05);

            Script.tell(decode, "end 0\n");
            Scrape one = Agents.scrapeUntil(agent.url(), scrape -> scrape.sum("descriptors_total") == 1);
            assertThat(one.value("fit_verdict", "window=all", "verdict=one_width"))
                    .isEqualTo(1);
            assertThat(one.values("fit_fixed_seconds")).isEmpty();

            Script.tell(decode, "key 2 f g 2\nrecord 99 1\nbegin 0\n");
            System.gc();
            Scrape two = Agents.scrapeUntil(
                    agent.url(),
                    scrape -> scrape.sum("descriptors_total") == 2 && scrape.sum("inflight_oldest_seconds") > 0);
            assertThat(two.value("fit_verdict", "window=all"))
                    .isEqualTo(two.value("fit_verdict", "window=all", "verdict=negative"));

            decode.close();
            Agents.scrapeUntil(agent.url(), scrape -> scrape.value("inflight_oldest_seconds") == 0);
        }
    }

    @Test
    void cardsOfBothKindsAreServedBesideTheCensusEvenWithLabelsMissing(@TempDir Path root) {
        CapturedTree tree = CapturedTree.of("healthy", root);
        try (Agent agent = Agents.start(segments, root)) {
            Scrape healthy = Agents.scrapeUntil(agent.url(), scrape -> scrape.sum("card_up") == 2);
            healthy.assertPromtoolAccepts();
            assertThat(healthy.values("card_temperature_celsius")).containsExactly(47.375, 39.812);
            assertThat(healthy.value("card_info", "board_type=n150")).isEqualTo(1);
            assertThat(Cli.report(agent.url()).at("/source/cards/0/firmware").asString())
                    .isEqualTo("19.4.2.0");

            tree.become("all-ones");
            Scrape dead = Agents.scrapeUntil(
                    agent.url(),
                    scrape -> scrape.values("card_fault", "reason=all_ones").size() == 2);
            assertThat(dead.values("card_up")).containsExactly(0.0, 0.0);
            assertThat(dead.values("card_temperature_celsius")).isEmpty();
        }
        try (Agent agent = Agents.start(segments, root)) {
            Scrape neverSeenAlive = Agents.scrapeUntil(
                    agent.url(), scrape -> scrape.values("card_info").size() == 2);
            neverSeenAlive.assertPromtoolAccepts();
        }
    }

    @Test
    void itSpeaksOpenMetricsAndGzipWhenAsked() throws Exception {
        Script.PLAIN.run(segments, EVERYTHING);
        try (Agent agent = Agents.start(segments)) {
            String url = agent.url() + "/metrics";
            HttpResponse<byte[]> open = Scrape.get(
                    url,
                    "Accept",
                    "application/openmetrics-text;version=1.0.0,text/plain;q=0.5",
                    "Accept-Encoding",
                    "gzip");
            HttpResponse<byte[]> plain =
                    Scrape.get(url, "Accept", "application/openmetrics-text;q=0.2,text/plain;q=0.5");

            assertThat(open.headers().firstValue("content-type").orElseThrow())
                    .startsWith("application/openmetrics-text");
            assertThat(new String(
                            new GZIPInputStream(new ByteArrayInputStream(open.body())).readAllBytes(),
                            StandardCharsets.UTF_8))
                    .contains(
                            "# TYPE ttcensus_descriptors counter",
                            "ttcensus_descriptors_total{",
                            "ttcensus_workload_info{")
                    .endsWith("# EOF\n");
            assertThat(plain.headers().firstValue("content-type").orElseThrow())
                    .startsWith("text/plain; version=0.0.4");
            assertThat(List.of("/", "/-/healthy", "/-/ready", "/nope"))
                    .map(path -> Scrape.get(agent.url() + path).statusCode())
                    .containsExactly(200, 200, 200, 404);
        }
    }

    @Test
    void itsReportSavedAndLoadedIsTheSameReport(@TempDir Path folder) throws Exception {
        Script.PLAIN.run(segments, EVERYTHING, "PN_TT_ONCARD_BATCH_FAMILY=Gdn");
        Census counted = SegmentFolders.read(segments);
        try (Agent agent = Agents.start(segments)) {
            String json = Cli.run("report", agent.url() + "/metrics", "--format", "json")
                    .succeeded()
                    .out();
            Path saved = Files.writeString(folder.resolve("saved.json"), json);

            assertThat(ReportJson.read(new StringReader(json), "saved").census())
                    .isEqualTo(counted);
            assertThat(Cli.run("report", saved, "--format", "json").out()).isEqualTo(json);
            assertThat(Cli.runIn(
                                    Map.of(
                                            "TTCENSUS_LISTEN",
                                            URI.create(agent.url()).getAuthority()),
                                    false,
                                    "report")
                            .out())
                    .contains("re-arms 8", "invalid 1 (not_finite 1)", "capitals matter");
        }
    }
}
