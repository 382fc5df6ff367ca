package io.ttcensus.agent.steps;

import static io.ttcensus.testing.StepLines.repeat;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.ttcensus.agent.daemon.Agent;
import io.ttcensus.agent.report.Origin;
import io.ttcensus.agent.report.Report;
import io.ttcensus.agent.rig.Agents;
import io.ttcensus.agent.rig.Cli;
import io.ttcensus.agent.rig.SavedJson;
import io.ttcensus.census.model.Census;
import io.ttcensus.census.model.StepCounter;
import io.ttcensus.census.model.time.Elapsed;
import io.ttcensus.testing.Script;
import io.ttcensus.testing.SegmentFolders;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.ToDoubleBiFunction;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

/** A runtime with planted times: eltwise takes 600 µs + 17 µs a tile, and gdn 700 µs + 45 µs a tile. */
class TokenPartsTest {
    private static final List<String> TOKEN = List.of(
            "eltwise add 32",
            "eltwise add 128",
            "eltwise add 384",
            "gdn conv 16",
            "gdn gate 32",
            "gdn delta 64",
            "gdn conv 128");
    private static final double REPLAY_SECONDS = 0.0375;
    private static final double STEADY_TOKEN_SECONDS = 0.024648;

    @TempDir
    Path folder;

    @Test
    void aRowThatIsAlwaysReplayedComesFirstIsPricedByItsFamilysLineAndBlamesItsPredecessor() throws Exception {
        Path saved = decode("always", (_, op) -> op.equals("gdn conv 128") ? REPLAY_SECONDS : 0);
        JsonNode workload = workloadOf(saved);

        assertThat(workload.at("/levers/0/lever").asString()).isEqualTo("end_replays");
        assertThat(workload.at("/levers/0/basis").asString()).isEqualTo("modelled");
        assertThat(workload.at("/levers/0/savingSecondsPerToken").asDouble()).isCloseTo(REPLAY_SECONDS, within(1e-9));
        assertThat(workload.at("/breakdown/parts/0/name").asString()).isEqualTo("gdn");
        assertThat(Cli.run("report", "--format", "csv", saved)
                        .out()
                        .lines()
                        .toList()
                        .get(1))
                .contains("gdn,conv,128");
        assertThat(workload.at("/replayCauses/0/blames").asString()).isEqualTo("gdn/delta");
        assertThat(workload.at("/replayCauses/0/evidence/rateAfter").asDouble()).isEqualTo(1);
        assertThat(workload.at("/replayCauses/0/evidence/rateOtherwise").asDouble(-1))
                .isZero();
        assertPartsAddUp(workload);
    }

    @Test
    void aRowThatIsReplayedByChanceBlamesNoPredecessor() throws Exception {
        JsonNode cause = workloadOf(decode(
                        "random", (token, op) -> op.equals("eltwise add 384") && token % 3 == 1 ? REPLAY_SECONDS : 0))
                .at("/replayCauses/0");

        assertThat(cause.has("blames")).isFalse();
        assertThat(cause.at("/sentence").asString())
                .contains("Order explains nothing", "eltwise/add/128 follows it too");
        try (Agent agent = Agents.start(folder.resolve("random"))) {
            Agents.scrapeUntil(agent.url(), scrape -> scrape.text().contains("replays_after_total{"));
            assertThat(Cli.run("report", agent.url()).out()).contains("Order explains nothing");
        }
    }

    @Test
    void aPredecessorIsBlamedWhenEveryWidthThatFollowsItIsSometimesReplayed() throws Exception {
        JsonNode cause = workloadOf(decode(
                        "sometimes", (token, op) -> op.equals("gdn conv 128") && token % 4 == 1 ? REPLAY_SECONDS : 0))
                .at("/replayCauses/0");

        assertThat(cause.at("/blames").asString()).isEqualTo("gdn/delta");
        assertThat(cause.at("/evidence/rateAfter").asDouble()).isEqualTo(0.25);
    }

    @Test
    void aSingleReplayIsNoEvidence() throws Exception {
        JsonNode cause = workloadOf(
                        decode("once", (token, op) -> op.equals("gdn conv 128") && token == 50 ? REPLAY_SECONDS : 0))
                .at("/replayCauses/0");

        assertThat(cause.has("blames")).isFalse();
        assertThat(cause.at("/sentence").asString()).contains("no clear difference");
    }

    @Test
    void failuresArePartOfATokenAndWithoutALineArePricedAsAtMost() throws Exception {
        JsonNode workload = workloadOf(save(
                "failing",
                repeat(5, "key 0 gdn conv 128\nbegin 0\nrearm 0\nsleep 0.01\nfail 0\nstep 1\n"),
                census -> census));

        double failed = workload.at("/totals/failedSeconds").asDouble();
        assertThat(failed).isGreaterThanOrEqualTo(0.05);
        assertThat(workload.at("/levers/0/lever").asString()).isEqualTo("end_failures");
        assertThat(workload.at("/levers/0/basis").asString()).isEqualTo("at_most");
        assertThat(workload.at("/levers/0/savingSeconds").asDouble()).isCloseTo(failed, within(1e-9));
        assertPartsAddUp(workload);
    }

    @Test
    void firstCallsChangeNoLineLeverOrComparison() throws Exception {
        Path steady = decode("steady", (_, _) -> 0);
        Path cold = decode("cold", (token, op) -> token == 0 && op.startsWith("eltwise") ? 0.8 : 0);
        JsonNode workload = workloadOf(cold);

        assertThat(workload.at("/families/0/fit/verdict").asString()).isEqualTo("good");
        assertThat(workload.at("/families/0/fit/fixedSeconds").asDouble()).isCloseTo(600e-6, within(1e-12));
        assertThat(workload.at("/levers").findValuesAsString("price"))
                .isNotEmpty()
                .isEqualTo(workloadOf(steady).at("/levers").findValuesAsString("price"));
        assertThat(workload.at("/totals/ops").asLong()).isEqualTo(700);
        assertThat(workload.at("/totals/warmUpOps").asLong()).isEqualTo(3);
        assertThat(workload.at("/totals/warmUpSeconds").asDouble()).isCloseTo(2.411048, within(1e-9));
        assertPartsAddUp(workload);
        assertThat(Cli.run("diff", steady, cold).succeeded().out()).contains("24.65 ms");
    }

    @Test
    void aLaterStallMakesTheLineNoisyAndNothingIsPricedFromIt() throws Exception {
        JsonNode workload =
                workloadOf(decode("stall", (token, op) -> token == 50 && op.startsWith("eltwise") ? 0.8 : 0));

        assertThat(workload.at("/families")
                        .valueStream()
                        .map(family -> family.at("/fit/verdict").asString()))
                .containsExactly("noisy", "good");
        assertThat(workload.at("/levers").findValuesAsString("target")).containsExactly("gdn");
    }

    @Test
    void aBusyHostMakesEveryLineNoisyAndDiffRefusesItOnEitherSide() throws Exception {
        Path quiet = decode("quiet", (_, _) -> 0);
        Path busy = waiting("busy", 0.3, 1);

        assertThat(workloadOf(busy).at("/pace/cpuWaitShare").asDouble()).isCloseTo(0.3, within(1e-9));
        assertThat(workloadOf(busy)
                        .at("/families")
                        .valueStream()
                        .map(family -> family.at("/fit/verdict").asString()))
                .containsOnly("noisy");
        assertThat(workloadOf(busy).at("/whyNoLever").asString()).contains("the host was busy");
        assertThat(workloadOf(quiet).at("/pace").has("cpuWaitShare")).isFalse();
        Cli.assertRefused(Cli.run("diff", quiet, busy), "busy.json cannot be judged", "30.0%");
        Cli.assertRefused(Cli.run("diff", busy, quiet), "busy.json cannot be judged", "30.0%");
    }

    @Test
    void aShorterWaitIsRefusedOnlyWhereItDecidesTheOutcome() throws Exception {
        Path quiet = waiting("quiet", 0, 1);

        Cli.assertRefused(
                Cli.run("diff", quiet, waiting("borderline", 0.08, 1.12)), "borderline.json cannot be judged");
        Cli.assertRefused(
                Cli.run("diff", waiting("base", 0.08, 1.08), waiting("hidden", 0, 1.15)), "base.json cannot be judged");
        assertThat(Cli.run("diff", quiet, waiting("slower", 0.08, 1.5)).status())
                .isEqualTo(1);
        assertThat(Cli.run("diff", quiet, waiting("same", 0.08, 1.08)).status()).isZero();
    }

    @Test
    void chipsThatTakeTurnsAllCountInATokenAndInItsSavings() throws Exception {
        String turn = "key %d f g 1\nbegin 0\nrearm 0\nsleep 0.002\nend 0\n";
        JsonNode workload = workloadOf(
                save("turns", repeat(5, turn.formatted(0) + turn.formatted(1) + "step 1\n"), census -> census));

        assertThat(workload.at("/breakdown/scope").asString()).isEqualTo("on 2 chips that take turns");
        assertThat(workload.at("/levers").findValuesAsString("lever")).containsExactly("end_replays");
        assertThat(workload.at("/levers/0/savingSeconds").asDouble())
                .isCloseTo(workload.at("/totals/recoveredSeconds").asDouble(), within(1e-9));
        assertPartsAddUp(workload);
    }

    private static void assertPartsAddUp(JsonNode workload) {
        double parts = workload.at("/breakdown/parts")
                .valueStream()
                .mapToDouble(part -> part.get("secondsPerToken").asDouble())
                .sum();
        assertThat(parts).isCloseTo(workload.at("/pace/tokenSeconds").asDouble(), within(1e-6));
    }

    private Path decode(String name, ToDoubleBiFunction<Integer, String> delay) throws Exception {
        return save(name, lines(delay, 1), census -> census);
    }

    /** A run whose ops take {@code factor} times as long, and whose thread waited for that share of its time. */
    private Path waiting(String name, double share, double factor) throws Exception {
        double seconds = 100 * STEADY_TOKEN_SECONDS * factor;
        return save(
                name,
                lines((_, _) -> 0, factor),
                census -> census.map(workload -> workload.with(
                        workload.tallies(),
                        workload.variants(),
                        workload.steps()
                                .with(StepCounter.CPU_WATCHED_TIME, Elapsed.ofSeconds(seconds))
                                .with(StepCounter.CPU_WAIT_TIME, Elapsed.ofSeconds(share * seconds)))));
    }

    /** An op that is delayed by {@link #REPLAY_SECONDS} is a replay. */
    private static String lines(ToDoubleBiFunction<Integer, String> delay, double factor) {
        StringBuilder lines = new StringBuilder();
        for (int token = 0; token < 100; token++) {
            double start = 0;
            for (String op : TOKEN) {
                int tiles = Integer.parseInt(op.substring(op.lastIndexOf(' ') + 1));
                double extra = delay.applyAsDouble(token, op);
                double seconds = factor * (op.startsWith("gdn") ? 700 + 45 * tiles : 600 + 17 * tiles) / 1e6 + extra;
                lines.append("key 0 %s\nat %s %s %d\n".formatted(op, start, seconds, extra == REPLAY_SECONDS ? 1 : 0));
                start += seconds;
            }
            lines.append("record-step 1 ").append(start).append('\n');
        }
        return lines.toString();
    }

    private Path save(String name, String lines, UnaryOperator<Census> change) throws Exception {
        Script.PLAIN.run(folder.resolve(name), lines);
        Report report = new Report(change.apply(SegmentFolders.read(folder.resolve(name))), Origin.UNKNOWN);
        return Files.writeString(folder.resolve(name + ".json"), SavedJson.of(report, false));
    }

    private static JsonNode workloadOf(Path saved) {
        return Cli.report(saved).at("/workloads/0");
    }
}
