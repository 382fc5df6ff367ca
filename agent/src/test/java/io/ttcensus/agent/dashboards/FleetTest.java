package io.ttcensus.agent.dashboards;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;
import static org.awaitility.Awaitility.await;

import io.ttcensus.agent.rig.Prometheus;
import io.ttcensus.testing.BusTree;
import io.ttcensus.testing.CapturedTree;
import io.ttcensus.testing.Command;
import io.ttcensus.testing.Script;
import java.io.IOException;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.awaitility.core.ThrowingRunnable;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The rules and the dashboards' queries, on what real agents serve to a real Prometheus. */
@Tag("long")
class FleetTest {
    private static final List<String> ODD_NAMES = List.of("a.c", "abc", "a|b", "(x+", "back\\slash", "it's", "^a$");
    private static final String QUOTED_NAME = "say\"so";

    /** Its only tensor in DRAM is 128 × 448 tiles of 1,088 bytes, each in one tile product of 16 cycles. */
    private static final String MATMUL = String.join(
            "%20",
            "in=32x4096:BFLOAT16:TILE:L1_WIDTH_SHARDED",
            "in=4096x14336:BFLOAT8_B:TILE:DRAM_WIDTH_SHARDED",
            "out=32x14336:BFLOAT16:TILE:L1_WIDTH_SHARDED",
            "cores=64",
            "fidelity=LoFi",
            "chip=wormhole");

    private static Fleet fleet;
    private static Prometheus prometheus;

    @BeforeAll
    static void start(@TempDir Path folder) throws IOException {
        fleet = new Fleet(folder);
        fleet.start();
        prometheus = fleet.prometheus();
    }

    @AfterAll
    static void stop() {
        fleet.close();
    }

    private static void eventually(ThrowingRunnable check) {
        await().atMost(Duration.ofSeconds(90))
                .pollInterval(Duration.ofMillis(250))
                .untilAsserted(check);
    }

    private static void assertSingle(String query, double expected) {
        assertThat(prometheus.query(query))
                .as(query)
                .singleElement()
                .satisfies(value -> assertThat(value).isCloseTo(expected, withinPercentage(1e-7)));
    }

    private static void assertEveryQueryAnswers(Dashboard dashboard, Map<String, List<String>> chosen) {
        assertThat(dashboard.queries(chosen))
                .isNotEmpty()
                .allSatisfy(query -> assertThat(prometheus.query(query.expression()))
                        .isNotEmpty()
                        .allMatch(Double::isFinite));
    }

    /** What the demo lacks: several chips, a card, a described op, a batch, lost samples and a step with a context. */
    private static void recordTheRest() {
        StringBuilder lines = new StringBuilder("workload rest host\nfact pci_addresses 0=0000:01:00.0\n");
        for (int chip = 0; chip < 4; chip++) {
            for (int tiles : List.of(32, 64, 128, 256)) {
                lines.append(
                        "key %d Matmul mm %d\nrecord %de-6 100\n".formatted(chip, tiles, tiles * (chip == 3 ? 2 : 1)));
            }
        }
        lines.append("key 0 MinimalMatmul mm 128\ndescribed " + MATMUL + "\nrecord 250e-6 1\n");
        fleet.demo().tell(lines + """
                key 0 eltwise add 8
                batched 4
                record 1e-3 2
                lost unjoined 7
                record -1 1
                record-step 1 1
                step-begin 0
                step-end 0 1 100 0
                workload served host
                requests 1 0
                step 1
                """);
    }

    /** One step of a new workload takes a hundred times as long as the others. */
    private static void stall(Fleet.Host host, String workload) {
        String step = "record %1$s 1\nrecord-step 1 %1$s\n";
        try (Command.Running decode = host.startProcess("TTCENSUS_WORKLOAD=" + workload)) {
            Script.tell(
                    decode,
                    "key 0 gdn scan 8\n" + step.formatted(0.01).repeat(20) + step.formatted(1) + step.formatted(0.01));
        }
    }

    @Test
    void theOnlySlowStepOfAJobThatEndedBetweenScrapesIsOnBothPanels() {
        stall(fleet.plainHosts().getLast(), "once");
        Dashboard dashboard = Dashboard.named("decode");

        for (String panel : List.of("Slow steps", "Culprits of slow steps")) {
            String query = dashboard.query(panel, Map.of("workload", List.of("once")));
            eventually(() -> assertSingle(query, 1));
            assertThat(prometheus.labels(query, "family")).containsExactly("gdn");
        }
    }

    @Test
    void threeHostsWithOneWidthEachGiveTheLineThatNoneCanFit() {
        List<Fleet.Host> hosts = fleet.plainHosts();
        List<String> work = List.of("4\nrecord 66.8e-6 8\n", "128\nrecord 277.6e-6 48\n", "384\nrecord 712.8e-6 24\n");
        Runnable decode = () -> {
            for (int i = 0; i < hosts.size(); i++) {
                hosts.get(i).tell("workload spread host\nkey 0 same add 4099\nrecord 7e-3 3\n");
                hosts.get(i).tell("key 0 eltwise add " + work.get(i));
            }
        };
        String line = "{workload='spread', family='eltwise', clock='host', hosts='all', window='%s'}";

        eventually(() -> {
            decode.run();
            assertThat(prometheus.query("instance:ttcensus_regression:delta5m{workload='spread', term='n'}"))
                    .hasSize(6);
            for (String window : List.of("5m", "1h")) {
                assertSingle("fleet:ttcensus_fit_fixed_seconds" + line.formatted(window), 60e-6);
                assertSingle("fleet:ttcensus_fit_per_tile_seconds" + line.formatted(window), 1.7e-6);
            }
        });

        assertThat(prometheus.labels("ttcensus_fit_verdict{workload='spread', window='all'}", "verdict"))
                .hasSize(6)
                .containsOnly("one_width");
        assertThat(prometheus.query("count_over_time(fleet:ttcensus_fit_per_tile_seconds{family='same'}[1h])"))
                .isEmpty();
        // No evaluation mixed the sums of two scrapes.
        assertSingle("min_over_time(fleet:ttcensus_fit_fixed_seconds" + line.formatted("5m") + "[1h])", 60e-6);
        assertSingle("max_over_time(fleet:ttcensus_fit_fixed_seconds" + line.formatted("5m") + "[1h])", 60e-6);

        assertSingle(fixedCostPanel(hosts.subList(0, 2)), 60e-6);
        assertThat(prometheus.query(fixedCostPanel(hosts.subList(0, 1)))).isEmpty();
    }

    @Test
    void aLaterProcessThatCompilesMovesNoMeanAndNoFleetLine() throws IOException {
        Fleet.Host host = fleet.plainHosts().get(1);
        String steady = "key 0 jit add 4\nrecord 66.8e-6 8\nkey 0 jit add 384\nrecord 712.8e-6 8\n";
        String fixed = "fleet:ttcensus_fit_fixed_seconds{workload='jit', window='5m'}";
        eventually(() -> {
            host.tell("workload jit host\n" + steady);
            assertSingle(fixed, 60e-6);
        });
        host.runUnseen("key 0 jit add 4\nrecord 0.8 1\n" + steady, "TTCENSUS_WORKLOAD=jit");

        eventually(() -> {
            assertSingle("ttcensus_warm_up_seconds_total{workload='jit'}", 0.8);
            assertThat(prometheus.query(fixed)).isEmpty();
        });
        assertSingle("max_over_time(" + fixed + "[1h])", 60e-6);
        String means = Dashboard.named("family").query("Time against tiles", Map.of("family", List.of("jit")));
        assertSingle("min(" + means + ")", 66.8e-6);
        assertSingle("max(" + means + ")", 712.8e-6);
    }

    @Test
    void hostsThatTimeOneWorkloadByDifferentClocksAreNotAddedUp() {
        List<Fleet.Host> hosts = fleet.plainHosts();
        Map<String, List<String>> chosen = Map.of("workload", List.of("mixed"), "family", List.of("norm"));
        String means = Dashboard.named("family").query("Time against tiles", chosen);
        String parts = Dashboard.named("decode").query("A token's time", chosen);

        eventually(() -> {
            hosts.get(0).tell("workload mixed host\nkey 0 norm rms 8\nrecord 90e-6 1\nrecord-step 1 1e-3\n");
            hosts.get(1).tell("workload mixed kernel\nkey 0 norm rms 8\nrecord 10e-6 1\nrecord-step 1 1e-3\n");
            assertSingle("min(" + means + ")", 10e-6);
            assertSingle("max(" + means + ")", 90e-6);
            assertThat(prometheus.labels("count by (clock) (" + parts + ")", "clock"))
                    .containsExactlyInAnyOrder("host", "kernel");
        });
    }

    private static String fixedCostPanel(List<Fleet.Host> hosts) {
        List<String> instances = hosts.stream().map(Fleet.Host::instance).toList();
        return Dashboard.named("family")
                .query(
                        "Fixed cost",
                        Map.of("instance", instances, "workload", List.of("spread"), "family", List.of("eltwise")));
    }

    /** Four users get a token every 25 ms, of which ops take 20. One wait in ten also has a prefill of 300 ms. */
    @Test
    void underAServedLoadThePanelsShowDecodesTokensAndWhereUsersWaited() {
        Fleet.Host host = fleet.plainHosts().getFirst();
        Dashboard dashboard = Dashboard.named("decode");
        Map<String, List<String>> chosen = Map.of("workload", List.of("llm", "llm-prefill"));
        String step = "step-begin 0\nstep-end 0 0 -1 -1\nrecord 0.02 1\nlate-step 4 0.025 100 0\n";
        String usual = step + "wait 4 0.025 0 0\ndelivery 4 0.025 4 0\n";
        String held = step + "wait 4 0.025 0.3 8000\ndelivery 4 0.325 4 0\n";
        String steps = " / scalar(rate(ttcensus_steps_total{workload='llm'}[1m]))";

        try (Command.Running server = host.startProcess("TTCENSUS_WORKLOAD=llm")) {
            eventually(() -> {
                Script.tell(
                        server,
                        "into llm-prefill realtime\nrecord-step 8000 0.3\ninto llm realtime\nkey 0 Matmul mm 8\n"
                                + usual.repeat(9) + held + "requests 4 2\n");
                assertNear(dashboard.query("Tokens a second", chosen) + steps, 4);
                assertNear(dashboard.query("One user's tokens a second", chosen), 10 / 0.55);
                assertNear(dashboard.query("Outside descriptors", Map.of("workload", List.of("llm"))), 0.2);
                assertNear(dashboard.query("Replicas by inter-token latency", chosen), 0.325);
                assertNear("sum(" + dashboard.query("Inter-token latency by phase", chosen) + ")", 0.055);
            });
        }
    }

    /** A scrape may land in the middle of a load's cycle. */
    private static void assertNear(String query, double expected) {
        assertThat(prometheus.query(query))
                .as(query)
                .singleElement()
                .satisfies(value -> assertThat(value).isCloseTo(expected, withinPercentage(5)));
    }

    @Test
    void everyQueryOnWorkloadsAnswers() {
        stall(fleet.plainHosts().getFirst(), "stalled");
        eventually(() -> {
            recordTheRest();
            assertEveryQueryAnswers(Dashboard.named("decode"), Map.of());
            assertEveryQueryAnswers(Dashboard.named("family"), Map.of("family", List.of("eltwise", "gdn", "Matmul")));
        });
    }

    @Test
    void aChipsUseOfItsLimitsAndTheCausesFollowFromItsDescribedOps() {
        Fleet.Host host = fleet.plainHosts().get(1);
        Dashboard dashboard = Dashboard.named("decode");
        Map<String, List<String>> chosen = Map.of("workload", List.of("shaped"));
        String whileBusy = " / on (instance, device) rate(ttcensus_device_seconds_total{workload='shaped'}[1m])";
        String causes = dashboard.query("Causes", chosen);

        eventually(() -> {
            host.tell("workload shaped host\nkey 0 Matmul mm 128\ndescribed " + MATMUL + "\nrecord 250e-6 4\n");
            host.tell("key 1 Matmul mm 128\nrecord 250e-6 1\n");
            assertSingle(
                    dashboard.query("DRAM bandwidth in use", chosen) + whileBusy, 128 * 448 * 1088 / 288e9 / 250e-6);
            assertSingle(dashboard.query("Math in use", chosen) + whileBusy, 128 * 448 * 16 / 64e9 / 250e-6);
        });
        eventually(() -> {
            assertSingle(causes + " and on (cause) ttcensus_cause_seconds{cause='at_limit'}", 0.8);
            assertSingle(causes + " and on (cause) ttcensus_cause_seconds{cause='unexplained'}", 0.2);
        });
    }

    @Test
    void everyQueryOnCardsAnswersAndEverySeriesInTheRulesExists() throws IOException {
        CapturedTree healthy = CapturedTree.of("healthy", fleet.demo().root());
        long pid = fleet.demo().decode().process().pid();
        Files.createSymbolicLink(healthy.root().resolve("proc/" + pid), Path.of("/proc/" + pid));
        healthy.write(healthy.root().resolve("proc/driver/tenstorrent/0/pids"), pid);
        BusTree bus = new BusTree(fleet.plainHosts().getLast().root());
        bus.tree().write(bus.addCard("0000:c1:00.0").resolve("numa_node"), 0);
        bus.hugePages(4, 3);
        CapturedTree.of("all-ones", fleet.plainHosts().getFirst().root());
        List<String> needed = Shipped.find("[^:](ttcensus_\\w+)", Shipped.readAll("prometheus/rules"));

        eventually(() -> {
            healthy.beat();
            recordTheRest();
            assertEveryQueryAnswers(Dashboard.named("cards"), Map.of());
            assertThat(prometheus.labels("{job='ttcensus'}", "__name__")).containsAll(needed);
        });

        // Those of rules that run once a minute need not have been reached yet.
        assertThat(prometheus.api("rules").findValuesAsString("health"))
                .contains("ok")
                .doesNotContain("err");
        assertThat(prometheus.api("rules").findValuesAsString("query"))
                .allSatisfy(query -> prometheus.api("query?query=" + URLEncoder.encode(query, StandardCharsets.UTF_8)));
    }

    @Test
    void lossesInANewWorkloadAndAMistypedFilterRaiseTheirAlerts() {
        fleet.plainHosts().getLast().tell("workload faulty host\nkey 0 eltwise add 0\nrecord 1 1\nlost unjoined 7\n");
        fleet.plainHosts().getLast().tell("key 0 eltwise add 8\nrecord 1e-3 1\n");

        eventually(() -> assertThat(prometheus.labels("ALERTS{workload='faulty'}", "alertname"))
                .containsExactlyInAnyOrder(
                        "TtcensusSamplesDropped", "TtcensusSamplesInvalid", "TtcensusBatchFilterUnmatched"));
    }

    @Test
    void aProcessIsCountedFromItsFirstSampleThroughItsFirstStepToItsEnd() {
        String counts = "ttcensus_workload_processes{workload='brief', stepped='%s'}";
        try (Command.Running decode = fleet.plainHosts().getFirst().startProcess("TTCENSUS_WORKLOAD=brief")) {
            Script.tell(decode, "key 0 f g 1\nrecord 1e-3 1\n");
            eventually(() -> assertSingle(counts.formatted(false), 1));
            assertSingle(counts.formatted(true), 0);

            Script.tell(decode, "step 1\n");
            eventually(() -> assertSingle(counts.formatted(true), 1));
            assertSingle(counts.formatted(false), 0);
        }
        eventually(() -> assertSingle(counts.formatted(true), 0));
    }

    @Test
    void aNameChosenFromAListSelectsItselfAndNothingElse() {
        Fleet.Host host = fleet.plainHosts().getFirst();
        host.tell("workload %1$s host\nkey 0 %1$s f 1\nrecord 1e-3 1\n".formatted(QUOTED_NAME));
        ODD_NAMES.forEach(
                name -> host.tell("workload %1$s host\nkey 0 %1$s f 1\nrecovered 1e-3 1 1\n".formatted(name)));
        Dashboard dashboard = Dashboard.named("family");

        eventually(() -> assertThat(dashboard.options("family", prometheus)).containsAll(ODD_NAMES));

        assertThat(dashboard.options("instance", prometheus)).contains(host.instance());
        assertThat(prometheus.labels("ttcensus_workload_info", "workload")).contains(QUOTED_NAME);
        assertThat(dashboard.options("workload", prometheus))
                .containsAll(ODD_NAMES)
                .doesNotContain(QUOTED_NAME);
        assertThat(dashboard.options("family", prometheus)).doesNotContain(QUOTED_NAME);
        for (String name : ODD_NAMES) {
            assertSingle(dashboard.query("Re-arms", Map.of("family", List.of(name))), 1);
            assertSingle(dashboard.query("Re-arms", Map.of("family", ODD_NAMES, "workload", List.of(name))), 1);
        }
    }
}
