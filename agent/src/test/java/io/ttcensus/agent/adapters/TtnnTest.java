package io.ttcensus.agent.adapters;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.ttcensus.agent.cli.Main;
import io.ttcensus.agent.daemon.Agent;
import io.ttcensus.agent.rig.Agents;
import io.ttcensus.agent.rig.Cli;
import io.ttcensus.agent.rig.Scrape;
import io.ttcensus.census.model.StepLog;
import io.ttcensus.census.model.StepRecord;
import io.ttcensus.census.model.Steps;
import io.ttcensus.census.model.time.Elapsed;
import io.ttcensus.testing.Command;
import io.ttcensus.testing.SegmentFolders;
import java.util.function.Predicate;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

/** Against the stand-in, whose layer is a matmul of 100 µs, an add of 20 and a silu of 30, each 1 more on chip 1. */
class TtnnTest extends WithSdk {
    private static final String DECODE = "workload=model";
    private static final String OTHER = "workload=model-other";

    private Command model(String name) {
        return python(hooked(""), PYTHON_SOURCES.resolve("model.py"), name);
    }

    private Scrape afterQuietRun(Command command) {
        assertThat(command.run().succeeded().err()).isEmpty();
        return scrape();
    }

    /** The program waits on its standard input until a scrape satisfies the test. */
    private Scrape whileRunning(Command command, Predicate<Scrape> test) {
        try (Agent agent = Agents.start(segments);
                Command.Running running = command.start()) {
            Scrape scrape = Agents.scrapeUntil(agent.url(), test);
            assertThat(running.finish().succeeded().err()).isEmpty();
            return scrape;
        }
    }

    private Steps decodeSteps() throws Exception {
        return SegmentFolders.read(segments).workload("model").orElseThrow().steps();
    }

    private static double dropped(Scrape scrape, String reason) {
        return scrape.sum("dropped_samples_total", "reason=" + reason);
    }

    @Test
    void runSwitchesItOnWithNoEdit() {
        Command.Result result = Command.java(
                        Main.class,
                        "run",
                        "--format=csv",
                        "python3",
                        "-B",
                        PYTHON_SOURCES.resolve("model.py"),
                        "decode")
                .env("TTCENSUS_DIR", segments)
                .env("TTCENSUS_ROOT", segments)
                .run()
                .succeeded();

        assertThat(result.out()).startsWith("decoded 7\n").contains("\nmodel,realtime,Matmul,-,");
        assertThat(result.err()).isEmpty();
        assertThat(scrape().sum("steps_total", DECODE)).isPositive();
    }

    @ParameterizedTest
    @ValueSource(strings = {"batch", "single", "mesh"})
    void anUneditedModelsCardTimesReachMetricsWithPrefillApart(String variant) throws Exception {
        assertThat(model("decode").env("STAND_IN", variant).run()).isEqualTo(new Command.Result(0, "decoded 7\n", ""));
        Steps steps = decodeSteps();
        Scrape scrape = scrape();

        assertThat(scrape.values("workload_info", "clock=realtime")).hasSize(2);
        assertThat(scrape.value("steps_total", DECODE)).isEqualTo(10);
        assertThat(scrape.value("descriptors_total", DECODE, "family=Matmul", "tiles=32"))
                .isEqualTo(20);
        assertThat(scrape.value("descriptor_seconds_total", DECODE, "family=BinaryNg", "function=add", "tiles=8"))
                .isCloseTo(410e-6, within(1e-12));
        assertThat(scrape.value("device_seconds_total", DECODE, "family=Unary", "device=1"))
                .isCloseTo(310e-6, within(1e-12));
        assertThat(scrape.value("descriptors_total", OTHER, "family=Matmul", "tiles=128"))
                .isEqualTo(2);
        assertThat(scrape.sum("descriptors_total")).isEqualTo(66);
        assertThat(scrape.sum("dropped_samples_total")).isZero();
        assertThat(steps.time()).as("the slower chip's ops and two gaps").isEqualTo(Elapsed.ofNanos(10 * 155_000));
        assertThat(steps.outsideTime().seconds()).isCloseTo(10 * 2e-6, within(1e-7));
    }

    @Test
    void aRunningModelIsSeenLive() {
        Scrape scrape = whileRunning(
                model("serve"), seen -> seen.sum("descriptors_total") == 66 && seen.sum("steps_total") == 10);

        assertThat(scrape.value("segments_live")).isEqualTo(1);
    }

    @Test
    void opsAreNamedAndSizedAsInAProfile() {
        Scrape scrape = afterQuietRun(model("shapes"));

        assertThat(scrape.text().lines().filter(line -> line.startsWith("ttcensus_descriptors_total{")))
                .map(line -> line.replaceAll(".*family=\"(.*)\",function=\"(.*)\",tiles=\"(\\d+)\".*", "$1 $2 $3"))
                .containsExactlyInAnyOrder(
                        "Slice - 2",
                        "Concat - 48",
                        "Embeddings - 7",
                        "Matmul - 30",
                        "BinaryNg mul+silu 3",
                        "LayerNorm - 24",
                        "PagedUpdateCache 1of2 9",
                        "PagedUpdateCache 2of2 9",
                        "Unary silu 11",
                        "Tilize - 12",
                        "Matmul - 6",
                        "Unary relu 3");
        assertThat(scrape.value("invalid_samples_total", "reason=too_wide")).isEqualTo(1);
    }

    @Test
    void collidingIdsAreToldApartByTheOrderOfExecution() {
        Scrape scrape = afterQuietRun(model("collide"));

        assertThat(scrape.value("descriptor_seconds_total", DECODE, "function=add"))
                .isCloseTo(4 * 20e-6, within(1e-12));
        assertThat(scrape.value("descriptor_seconds_total", DECODE, "function=silu"))
                .isCloseTo(2 * 30e-6, within(1e-12));
        assertThat(scrape.value("descriptor_seconds_total", OTHER)).isCloseTo(2 * 100e-6, within(1e-12));
        assertThat(scrape.sum("dropped_samples_total")).isZero();
    }

    @Test
    void afterALossCollidingIdsAreRefused() {
        Scrape scrape = afterQuietRun(model("collide_after_a_loss"));

        assertThat(dropped(scrape, "source_lost")).isEqualTo(1);
        assertThat(scrape.sum("descriptors_total") + scrape.sum("untimed_descriptors_total"))
                .isEqualTo(8);
        assertThat(scrape.sum("descriptor_seconds_total", "function=add"))
                .isCloseTo(scrape.sum("descriptors_total", "function=add") * 20e-6, within(1e-12));
        assertThat(scrape.value("untimed_descriptors_total", "function=silu")).isEqualTo(2);
        assertThat(scrape.value("descriptor_seconds_total", "function=silu"))
                .as("after a call with an id of its own")
                .isCloseTo(2 * 30e-6, within(1e-12));
        assertThat(scrape.value("descriptor_seconds_total", "family=Matmul")).isCloseTo(100e-6, within(1e-12));
    }

    @Test
    void droppedRecordsAreCountedAndTheirStepsAreNotTimed() throws Exception {
        model("drop").run().succeeded();
        Steps steps = decodeSteps();

        Scrape scrape = scrape();
        assertThat(dropped(scrape, "source_lost")).isEqualTo(7);
        assertThat(scrape.value("descriptor_seconds_total", "family=Matmul")).isCloseTo(200e-6, within(1e-12));
        assertThat(scrape.sum("descriptors_total")).isEqualTo(8);
        assertThat(steps.steps()).isEqualTo(5);
        assertThat(steps.time()).isEqualTo(Elapsed.ofNanos(2 * 152_000));
    }

    @Test
    void stepsDoNotFallBehindAfterALoss() {
        Scrape scrape = whileRunning(model("drop"), seen -> seen.sum("steps_total") >= 5);

        assertThat(scrape.value("steps_total")).isEqualTo(5);
    }

    /** Most records are joined while the adapter keeps up. When it races the program, how many depends on the scheduler. */
    @ParameterizedTest
    @CsvSource({"IN_STEP, 0.5", "RACING, 0"})
    void underRandomLossesNoTimeReachesAWrongRowAndEveryRecordIsAccountedFor(String pace, double leastJoined) {
        double sent =
                Double.parseDouble(model("chaos").env(pace, 1).run().succeeded().out());

        Scrape scrape = scrape();
        assertThat(scrape.sum("descriptors_total")).isGreaterThan(sent * leastJoined);
        assertThat(scrape.sum("descriptors_total")
                        + scrape.sum("untimed_descriptors_total")
                        + scrape.sum("dropped_samples_total"))
                .isEqualTo(sent);
        assertThat(scrape.value("steps_total", DECODE)).isEqualTo(600);
        double expectedMicros = scrape.sum("device_descriptors_total", "device=1");
        for (int tiles = 1; tiles < 40; tiles++) {
            expectedMicros += tiles * scrape.sum("descriptors_total", "tiles=" + tiles);
        }
        assertThat(scrape.sum("descriptor_seconds_total") * 1e6).isCloseTo(expectedMicros, within(0.01));
    }

    @Test
    void aFloodIsSampledByWholeStepsWithExactCountsAndTrueMeans() {
        Scrape scrape = afterQuietRun(model("flood"));
        JsonNode report = report("model");
        double timed = scrape.sum("descriptors_total", DECODE);

        assertThat(timed + scrape.sum("untimed_descriptors_total", DECODE)).isEqualTo(8 * 500 * 150);
        assertThat(timed).isBetween(8.0 * 500, 8.0 * 500 * 140);
        assertThat(scrape.sum("dropped_samples_total")).isZero();
        assertThat(scrape.value("tokens_total", DECODE)).isEqualTo(32 * 150);
        // On average an op takes 4 µs, and 3.5 more for its chip's number.
        assertThat(report.at("/perToken/seconds").asDouble()).isCloseTo(8 * 500 * 7.5e-6 / 32, withinPercentage(1e-6));
        assertThat(report.path("notices").toString()).contains("They were sampled");
        assertThat(report.path("causes")
                        .valueStream()
                        .mapToDouble(cause -> cause.path("seconds").asDouble())
                        .sum())
                .isCloseTo(report.at("/totals/seconds").asDouble(), withinPercentage(1e-9));
    }

    @Test
    @Tag("long")
    void aProgramThatNeverReleasesTheGilDoesNotOverflowTheAdaptersQueue() {
        String calls = model("eager_flood")
                .env("STAND_IN", "inactive")
                .run()
                .succeeded()
                .out();

        assertThat(scrape().sum("untimed_descriptors_total")).isEqualTo(Double.parseDouble(calls));
    }

    @Test
    void onlyTheProgramsOwnGraphCaptureLogsAWarningAndItIsNotDisturbed() {
        Command.Result result = model("own_graph").run().succeeded();

        assertThat(result.out()).isEqualTo("BinaryNgDeviceOperation\n");
        assertThat(result.err()).hasLineCount(1).startsWith("WARNING");
        Scrape scrape = scrape();
        assertThat(scrape.value("descriptors_total", "family=Tilize")).isEqualTo(1);
        assertThat(scrape.value("descriptors_total", "family=Untilize")).isEqualTo(1);
    }

    @Test
    void recordsOutOfOrderAreJoinedAndOpsOnASilentQueueAreUntimed() {
        Scrape scrape = afterQuietRun(model("sub_devices"));

        assertThat(scrape.value("descriptor_seconds_total", "family=DramPrefetcher"))
                .isCloseTo(1400e-6, within(1e-12));
        assertThat(scrape.sum("descriptors_total")).isEqualTo(40);
        assertThat(scrape.value("untimed_descriptors_total", "family=Copy")).isEqualTo(10);
        assertThat(scrape.sum("dropped_samples_total")).isZero();
    }

    @ParameterizedTest
    @ValueSource(strings = {"batch", "inactive"})
    void whereNothingMarksStepsTheTracesPatternDoes(String variant) {
        model("two_traces").env("STAND_IN", variant).run().succeeded();
        JsonNode report = report("model");

        assertThat(report.path("steps").asInt()).isEqualTo(10);
        assertThat(report.at("/perToken/ops").asDouble()).isEqualTo(4);
        assertThat(report.at("/pace/stepP50Seconds").asDouble()).isGreaterThan(170e-6);
        assertThat(report.path("notices").toString()).contains("The batch size is unknown");
        assertThat(report("model-prefill").at("/families/0/family").asString()).isEqualTo("SDPA");
        assertThat(report("model-other").at("/families/0/rows/0/tiles").asInt()).isEqualTo(9);
    }

    @Test
    void aProgramMarksItsOwnStepsAndPrefillAndNestedOrFailedOnesDoNotCount() {
        Scrape scrape = afterQuietRun(model("marked"));

        assertThat(scrape.value("tokens_total", DECODE)).isEqualTo(40);
        assertThat(scrape.sum("descriptors_total", DECODE)).isEqualTo(40);
        assertThat(scrape.value("context_tokens", DECODE, "window=all")).isEqualTo(4.5);
        assertThat(scrape.value("tokens_total", "workload=model-prefill")).isEqualTo(128);
        assertThat(scrape.sum("descriptors_total", "workload=model-prefill")).isEqualTo(3);
        assertThat(scrape.values("step_inflight_seconds")).containsOnly(0.0);
    }

    @Test
    void callsFromOnePlaceAreToldApartByTheirWeightsAndTheirOutputs() {
        afterQuietRun(model("one_place"));

        assertThat(report("model-other").findValues("variants").stream()
                        .flatMap(JsonNode::valueStream)
                        .filter(variant -> variant.has("ops"))
                        .map(variant -> variant.path("ops") + " "
                                + variant.path("spec").asString().replaceAll(".*(BFLOAT._B).*out=(\\w+).*", "$1 $2")))
                .containsExactlyInAnyOrder("200 BFLOAT8_B 32x32", "196 BFLOAT8_B 32x64", "4 BFLOAT4_B 32x64");
    }

    @Test
    void aVariantHasItsCallsConfigAndLogicalShape() {
        afterQuietRun(model("configured"));
        JsonNode variant = report("model-other").at("/families/0/rows/0/variants/0");

        assertThat(variant.path("spec").asString()).contains(" logical=1x128 in=128x128");
        assertThat(variant.path("config")).isEqualTo(Cli.parse("""
                {"program_config": "MatmulMultiCoreReuseMultiCast1DProgramConfig", "compute_with_storage_grid_size": "8x4",
                 "in0_block_w": 2, "mcast_in0": 1, "global_cb": 1}"""));
    }

    @Test
    void programsWithoutOneOwnerAreUnjoinedAndARecordThatOvertakesItsCallWaits() {
        Scrape scrape = afterQuietRun(model("strays"));

        assertThat(dropped(scrape, "unjoined")).isEqualTo(3);
        assertThat(scrape.value("descriptors_total", "tiles=4")).isEqualTo(1);
    }

    @ParameterizedTest
    @ValueSource(strings = {"batch", "mesh"})
    void submeshesAreCountedOnceAndCloseApart(String variant) {
        assertThat(model("submeshes").env("STAND_IN", variant).run())
                .isEqualTo(new Command.Result(0, "subscriptions 0\n", ""));

        Scrape scrape = scrape();
        assertThat(scrape.values("device_descriptors_total")).containsExactly(1.0, 1.0, 1.0, 1.0);
        assertThat(scrape.value("steps_total", DECODE)).isEqualTo(1);
        assertThat(scrape.sum("dropped_samples_total")).isZero();
    }

    @ParameterizedTest
    @CsvSource({"inactive, is inactive", "ancient, has no real-time profiler", "silent, has sent nothing"})
    void withoutTimesOpsAreCountedAndNoneIsDropped(String variant, String words) {
        Command.Result result = model("decode").env("STAND_IN", variant).run().succeeded();
        Scrape scrape = scrape();

        assertThat(result.err()).hasLineCount(1).contains(words, "counted but not timed", "--times-from");
        assertThat(scrape.sum("descriptors_total") + scrape.sum("dropped_samples_total"))
                .isZero();
        assertThat(scrape.sum("untimed_descriptors_total")).isEqualTo(66);
        assertThat(scrape.value("times_info", DECODE, "source=none")).isEqualTo(1);
        assertThat(scrape.value("steps_total", DECODE)).isEqualTo(10);
    }

    @Test
    void aChipThatNeverReportsIsNamed() {
        assertThat(model("remote_chip").run().succeeded().err()).hasLineCount(1).contains("nothing from chips [1]");
    }

    @Test
    void aReopenedDeviceAndAForkedChildAreWatchedToo() {
        assertThat(afterQuietRun(model("reopen_and_fork")).value("descriptors_total"))
                .isEqualTo(3);
    }

    @Test
    void anOpsOwnExceptionIsTheProgramsAndWatchingGoesOn() {
        assertThat(model("raise_in_an_op").run().succeeded().out()).contains("by zero");

        assertThat(scrape().value("descriptors_total", "function=silu")).isEqualTo(1);
    }

    @ParameterizedTest
    @CsvSource({
        "with_a_strange_shape, ops are no longer counted",
        "with_a_strange_record, ops are no longer timed",
        "with_a_strange_memory, ops are not described"
    })
    void whatTheAdapterCannotReadCostsOneFeatureAndOneLine(String name, String feature) {
        Command.Result result = model(name).run().succeeded();

        assertThat(result.out()).isEqualTo("decoded 8\n");
        assertThat(result.err()).hasLineCount(1).startsWith("ttcensus: " + feature);
        assertThat(scrape().value("steps_total", DECODE)).isEqualTo(10);
    }

    @Test
    void hostTimesAndCardTimesNeverShareAWorkload() {
        Scrape scrape = afterQuietRun(model("both_clocks"));

        assertThat(scrape.value("workload_info", "workload=host-side", "clock=host"))
                .isEqualTo(1);
        assertThat(scrape.value("descriptors_total", "workload=host-side")).isEqualTo(201);
        assertThat(scrape.value("steps_total", "workload=host-side")).isEqualTo(200);
        assertThat(scrape.values("descriptors_total", DECODE)).containsExactly(200.0, 200.0, 200.0);
        assertThat(scrape.value("descriptors_total", OTHER)).isEqualTo(200);
    }

    @Test
    void withoutTheHookOneCallSwitchesItOn() {
        Scrape scrape = afterQuietRun(python(sdk.resolve("python"), PYTHON_SOURCES.resolve("model.py"), "by_hand"));

        assertThat(scrape.sum("descriptors_total")).isEqualTo(66);
    }

    @Test
    void aTtnnThatCannotEndASubscriptionDoesNotKeepTheProgramFromExiting() {
        assertThat(afterQuietRun(model("cannot_unregister")).value("steps_total", DECODE))
                .isEqualTo(10);
    }

    @Test
    void aTtnnThatHangsInTheAdaptersThreadCostsNoCountAndLetsTheProgramExit() {
        assertThat(model("unregistering_hangs").run().succeeded().err()).contains("callback after 0.4 s");
        assertThat(scrape().sum("descriptors_total")).isEqualTo(66);
        assertThat(scrape().value("steps_total", DECODE)).isEqualTo(10);
    }

    @Test
    void whenDisabledItLeavesTtnnAlone() {
        assertThat(model("decode")
                        .env("STAND_IN", "inactive")
                        .env("TTCENSUS_DISABLE", 1)
                        .run())
                .isEqualTo(new Command.Result(0, "decoded 7\n", ""));
    }

    @ParameterizedTest
    @ValueSource(strings = {"batch", "single"})
    void eachStepGetsOneRecordOnceItsTimesHaveComeAndAStalledOpIsTheCulprit(String variant) throws Exception {
        assertThat(model("stall").env("STAND_IN", variant).run().succeeded().err())
                .isEmpty();
        StepLog log = decodeSteps().log();
        StepRecord slow = log.slowestFirst().getFirst();

        assertThat(log.timings()).hasSize(30);
        assertThat(slow.slow().orElseThrow().culprit().phrase())
                .isEqualTo("500.0 ms more than usual in BinaryNg/add/2 on chip 0");
        assertThat(slow.ops())
                .map(op -> op.deviceKey().key().family() + " at " + Math.round(op.startNanos() / 1e3))
                .containsExactly("Matmul at 0", "BinaryNg at 101");
    }

    @Test
    void aStallInAnOpWhoseRecordNeverCameIsNotBlamedOnTheHost() throws Exception {
        model("stall").env("LOST", 1).run().succeeded();

        assertThat(decodeSteps()
                        .log()
                        .slowestFirst()
                        .getFirst()
                        .slow()
                        .orElseThrow()
                        .culprit()
                        .kind())
                .hasToString("UNTIMED");
    }
}
