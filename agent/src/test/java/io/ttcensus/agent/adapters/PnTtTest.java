package io.ttcensus.agent.adapters;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.ttcensus.agent.daemon.Agent;
import io.ttcensus.agent.rig.Agents;
import io.ttcensus.agent.rig.Scrape;
import io.ttcensus.testing.Command;
import io.ttcensus.testing.SegmentFolders;
import io.ttcensus.testing.TestData;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

class PnTtTest extends WithSdk {
    @BeforeAll
    static void build() {
        Command.of("bash", "-ec", """
                        cc -O3 -ffast-math -Wall -Wextra -Werror -c "$0"/*.c
                        ar rc libruntime.a census.o residency.o
                        adapter=$(pkg-config --libs ttcensus-pn-tt)
                        cc decode.o libruntime.a -o plain
                        cc decode.o libruntime.a $adapter -o from-archive
                        cc decode.o census.o residency.o $adapter -o from-objects
                        cc census_only.o census.o $adapter -o census-only
                        runtime="engine.o model.o device.o dispatch.o residency.o census.o"
                        cc serve.o $runtime -o plain-serve
                        cc serve.o $runtime $adapter -o serve
                        cc -DOWN_STEPS $(pkg-config --cflags ttcensus) "$0"/serve.c $runtime $adapter -o own-steps
                        """, TestData.project("agent/src/test/c/pn_tt"))
                .in(sdk)
                .env("PKG_CONFIG_PATH", sdk.resolve("lib/pkgconfig"))
                .run()
                .succeeded();
    }

    private Command program(String name) {
        return Command.of(sdk.resolve(name)).env("TTCENSUS_DIR", segments);
    }

    @ParameterizedTest
    @CsvSource({"from-archive", "from-objects"})
    void theRuntimesCensusReachesMetricsAndItsOutputIsUnchanged(String name) {
        assertThat(program(name).run().succeeded()).isEqualTo(program("plain").run());

        Scrape scrape = scrape();
        assertThat(scrape.sum("descriptors_total", "workload=" + name, "family=eltwise"))
                .isEqualTo(4);
        assertThat(scrape.value("fit_fixed_seconds", "family=eltwise", "window=all"))
                .as("no replay or batch has moved the fit")
                .isCloseTo(60e-6, within(1e-12));
        assertThat(scrape.value("fit_per_tile_seconds", "family=eltwise", "window=all"))
                .isCloseTo(2e-6, within(1e-12));
        assertThat(scrape.value("recovered_seconds_total", "family=eltwise")).isEqualTo(100);
        assertThat(scrape.value("rearms_total", "family=eltwise")).isEqualTo(2);
        assertThat(scrape.value("batched_seconds_total", "depth=3")).isEqualTo(900e-6);
        assertThat(scrape.value("rearms_total", "family=gdn"))
                .as("seen and stated, but counted once")
                .isEqualTo(1);
        assertThat(scrape.value("failed_descriptors_total", "family=render")).isEqualTo(1);
        assertThat(scrape.value("failed_seconds_total", "family=render")).isEqualTo(100);
        assertThat(scrape.value("descriptors_total", "family=first"))
                .as("the first arming is no re-arm")
                .isEqualTo(1);
        assertThat(scrape.value("descriptors_total", "family=topk"))
                .as("a re-arm before the bracket is not its own")
                .isEqualTo(1);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "4 | '' | 3",
                "4x | topk,eltwise | 3",
                "4 | eltwise2,wise | 0",
                "16 | '' | 0",
                "4 | , | 0",
                "4 | ' , ' | 0",
                "'4 ' | eltwise | 3"
            })
    void aPlainSubmitIsABatchExactlyWhereTheRuntimeMakesItOne(String depth, String families, int batches) {
        program("from-archive")
                .env("PN_TT_ONCARD_BATCH", depth)
                .env("PN_TT_ONCARD_BATCH_FAMILY", families)
                .run()
                .succeeded();

        Scrape scrape = scrape();
        assertThat(scrape.sum("batched_brackets_total", "family=eltwise", "depth=4"))
                .isEqualTo(batches);
        assertThat(scrape.sum("descriptors_total", "family=eltwise", "function=add"))
                .isEqualTo(3 - batches);
        assertThat(scrape.value("descriptors_total", "function=split"))
                .as("this path ignores the variable")
                .isEqualTo(1);
    }

    @Test
    void aPauseInsideARequestIsLatencyAndOneBetweenRequestsIsIdle() {
        program("serve").env("REQUESTS", 1).run().succeeded();

        Scrape scrape = scrape();
        assertThat(scrape.value("delivered_tokens_total")).isEqualTo(10);
        assertThat(scrape.value("inter_token_latency_seconds_count")).isEqualTo(8);
        assertThat(scrape.value("inter_token_phase_seconds_total", "phase=host"))
                .isBetween(1.1, 1.5);
    }

    @Test
    void theEnqueuesOfExpertsShowTheirReplaysAndFailures() {
        program("from-archive").run().succeeded();

        Scrape scrape = scrape();
        assertThat(counts(scrape, "family=cached")).containsExactly(1.0, 1.0, 1.0, 0.0);
        assertThat(counts(scrape, "family=words")).containsExactly(1.0, 1.0, 1.0, 0.0);
    }

    @Test
    void aProgramWithTheCensusCallsAloneLinksAndRecords() {
        program("census-only").env("PN_TT_ONCARD_BATCH", 4).run().succeeded();

        Scrape scrape = scrape();
        assertThat(scrape.value("descriptor_seconds_total")).isEqualTo(738.2e-6);
        assertThat(scrape.value("invalid_samples_total", "reason=no_rearm")).isEqualTo(1);
    }

    @Test
    void aProbeThatCannotWorkChangesNoResult() {
        Command.Result result = program("from-archive")
                .env("TTCENSUS_DIR", Path.of(sdk.toString(), "plain", "segments"))
                .run()
                .succeeded();

        assertThat(result.out()).isEqualTo(program("plain").run().out());
        assertThat(result.err()).hasLineCount(1).startsWith("ttcensus: ");
    }

    private static final String DECODE = "workload=serve";

    private static List<Double> counts(Scrape scrape, String... labels) {
        return Stream.of(
                        "descriptors_total",
                        "recovered_descriptors_total",
                        "failed_descriptors_total",
                        "untimed_descriptors_total")
                .map(name -> scrape.sum(name, labels))
                .toList();
    }

    private Command withRealTimes(String name) {
        return program(name).env("PN_TT_DISPATCH", 0).env("PN_TT_SPEC", 0);
    }

    @Test
    void underTheDefaultsTheCardsOwnTokensAreCountedAndNotTimed() {
        Command.Result result = program("serve").run().succeeded();
        Scrape scrape = scrape();

        assertThat(result.out()).isEqualTo(program("plain-serve").run().out());
        assertThat(result.err()).hasLineCount(1).contains("not timed", "PN_TT_DISPATCH=0 PN_TT_SPEC=0 PN_TT_PREFILL=0");
        assertThat(List.of(scrape.value("steps_total", DECODE), scrape.value("tokens_total", DECODE)))
                .containsExactly(12.0, 16.0);
        assertThat(scrape.value("step_seconds_total", DECODE)).isGreaterThan(12 * 1e-3 + 5 * 4e-3);
        assertThat(counts(scrape, DECODE, "family=eltwise")).containsExactly(3.0, 1.0, 1.0, 7.0);
        assertThat(counts(scrape, DECODE, "family=attention")).containsExactly(4.0, 1.0, 0.0, 7.0);
        assertThat(scrape.value("family_duration_seconds_count", DECODE, "family=eltwise"))
                .isEqualTo(3);
        assertThat(scrape.sum("dropped_samples_total") + scrape.sum("invalid_samples_total"))
                .isZero();
        assertThat(report("serve").path("notices").toString())
                .contains("ran untimed", "PN_TT_DISPATCH=0")
                .doesNotContain("tokens is partial");
    }

    @Test
    void withRealTimesEverySecondCountsOnceAndTheRestIsCalledUnseen() {
        assertThat(withRealTimes("serve").run().succeeded().err()).isEmpty();
        Scrape scrape = scrape();

        assertThat(scrape.value("tokens_total", DECODE)).isEqualTo(10);
        assertThat(counts(scrape, DECODE, "family=eltwise")).containsExactly(8.0, 1.0, 1.0, 0.0);
        assertThat(counts(scrape, DECODE, "family=matmul"))
                .as("the other two of a replayed flush have no time")
                .containsExactly(47.0, 1.0, 0.0, 2.0);
        assertThat(scrape.value("descriptor_seconds_total", DECODE, "family=matmul"))
                .isGreaterThan(19 * 2e-3);
        for (String workload : List.of(DECODE, DECODE + "-prefill")) {
            assertThat(scrape.sum("descriptor_seconds_total", workload)
                            + scrape.sum("recovered_seconds_total", workload))
                    .isLessThan(scrape.value("step_seconds_total", workload));
        }
        assertThat(scrape.value("step_outside_seconds_total", DECODE))
                .isBetween(8e-3, scrape.value("step_examined_seconds_total", DECODE) - 8 * 4e-3);
        assertThat(report("serve").path("notices").toString()).contains("that the adapter cannot see");
    }

    @Test
    void prefillIsKeptApartAndAnotherFamilysRearmInsideADeferredBracketIsNoRecovery() {
        program("serve").run().succeeded();
        Scrape scrape = scrape();

        assertThat(scrape.value("tokens_total", DECODE + "-prefill")).isEqualTo(40);
        assertThat(counts(scrape, DECODE + "-prefill", "family=eltwise")).containsExactly(3.0, 0.0, 0.0, 0.0);
    }

    @Test
    void tokensOfACycleThatIsNotWrappedAreCalledPartial() {
        program("serve").env("UNKNOWN_CYCLE", 1).run().succeeded();

        assertThat(report("serve").path("notices").toString()).contains("The count of tokens is partial");
    }

    @Test
    void aDescriptorThatIsGivenUpOnWithoutACensusCallHasFailed() {
        withRealTimes("serve").env("GIVE_UP", 1).run().succeeded();

        assertThat(counts(scrape(), "family=residency")).containsExactly(0.0, 0.0, 1.0, 0.0);
    }

    @Test
    void aWaitThatDoesNotReturnShowsAsAHangOfItsFamilyAndItsStep() {
        try (Agent agent = Agents.start(segments);
                Command.Running _ = program("serve").env("HANG", 1).start()) {
            Scrape scrape = Agents.scrapeUntil(
                    agent.url(), seen -> seen.sum("inflight_oldest_seconds", "family=eltwise") > 0.2);

            assertThat(scrape.value("step_inflight_seconds", DECODE)).isGreaterThan(0.2);
        }
    }

    @Test
    void aProgramThatMarksItsOwnStepsHasEachOnce() {
        withRealTimes("own-steps").run().succeeded();

        assertThat(scrape().value("tokens_total")).isEqualTo(10);
    }

    @Test
    void everyPassIsAStepRecordAndOneThatWaitsIsSlow() {
        withRealTimes("serve").env("STALL", 1).run().succeeded();
        JsonNode slow = report("serve").at("/slowSteps/0");

        assertThat(slow.at("/culprit/family").asString()).isEqualTo("eltwise");
        assertThat(slow.at("/culprit/extraSeconds").asDouble()).isGreaterThan(0.4);
        assertThat(slow.path("ops").asInt()).isGreaterThan(2);
    }

    @Test
    void longNamesThatDifferOnlyLateStayApartThroughAPrefill() throws Exception {
        for (String letter : List.of("a", "b")) {
            withRealTimes("serve")
                    .env("TTCENSUS_WORKLOAD", "n".repeat(600) + letter)
                    .run()
                    .succeeded();
        }

        assertThat(SegmentFolders.read(segments).workloads())
                .map(each ->
                        each.name().replaceAll(".*n", "") + " " + each.steps().steps())
                .containsExactlyInAnyOrder("a 10", "a-prefill 1", "b 10", "b-prefill 1");
    }
}
