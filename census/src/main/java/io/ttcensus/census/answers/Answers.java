package io.ttcensus.census.answers;

import io.ttcensus.census.advice.Lever;
import io.ttcensus.census.advice.Levers;
import io.ttcensus.census.fit.Family;
import io.ttcensus.census.fit.Fit;
import io.ttcensus.census.fit.Group;
import io.ttcensus.census.fit.HostNoise;
import io.ttcensus.census.fit.Verdict;
import io.ttcensus.census.limits.Causes;
import io.ttcensus.census.limits.ChipLimits;
import io.ttcensus.census.model.Clock;
import io.ttcensus.census.model.Facts;
import io.ttcensus.census.model.Layers;
import io.ttcensus.census.model.Loss;
import io.ttcensus.census.model.Row;
import io.ttcensus.census.model.Steps;
import io.ttcensus.census.model.Tally;
import io.ttcensus.census.model.Workload;
import io.ttcensus.census.model.WorkloadId;
import io.ttcensus.census.model.text.Units;
import io.ttcensus.census.steps.Breakdown;
import io.ttcensus.census.steps.Chips;
import io.ttcensus.census.steps.InterTokenLatency;
import io.ttcensus.census.steps.Pace;
import io.ttcensus.census.steps.SlowSteps;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.stream.Collectors;

/**
 * Everything that is worked out from one workload, once, for every output to show.
 *
 * <p>The answers cover all the ops that ran. Where only some steps were timed, the other steps' ops are given the same means.
 *
 * @param workload the counts as recorded, without estimates
 * @param chipPace the pace of one chip, which with data parallelism runs only its rank's share of the steps
 * @param warmPace the same without warm-up, against which savings are measured
 * @param isPartial whether figures per token lack samples that were lost or untimed
 * @param unestimated the answers without estimates, where those differ
 * @param functions the fit of each (family, function)
 */
public record Answers(
        Workload workload,
        List<Family> families,
        List<Row> rows,
        Tally total,
        Pace pace,
        Pace chipPace,
        Pace warmPace,
        Chips chips,
        boolean isPartial,
        Causes causes,
        List<Group> functions,
        List<Lever> levers,
        List<ReplayCause> replayCauses,
        Summary summary,
        SlowSteps slowSteps,
        Optional<InterTokenLatency> latency,
        Optional<Answers> unestimated) {
    private static final double MIN_WORTH_SHOWING = 0.005;

    public static Answers of(Workload counted) {
        Workload profiled = Estimate.of(counted);
        Workload estimate =
                WholeModel.of(counted).map(whole -> whole.scale(profiled)).orElse(profiled);
        return of(
                counted,
                estimate,
                estimate.tallies().equals(counted.tallies())
                        ? Optional.empty()
                        : Optional.of(of(counted, counted, Optional.empty())));
    }

    private static Answers of(Workload counted, Workload workload, Optional<Answers> unestimated) {
        List<Family> families = Family.allOf(workload);
        List<Row> rows =
                families.stream().flatMap(family -> family.rows().stream()).toList();
        Tally total = Tally.sum(families.stream().map(Family::total));
        // Times from only some of the steps, divided by all the steps, would be too low.
        boolean partlyTimed = Tally.sum(rows.stream().map(Row::total).filter(tally -> tally.ops() > 0))
                .lacksTimes();
        Pace chipPace = new Pace(partlyTimed ? Steps.NONE : workload.steps(), Estimate.shareOfSteps(workload.steps()));
        boolean partial = chipPace.hasTokens()
                && (Notices.tokensArePartial(workload) || (total.ops() > 0 && total.untimedOps() > 0));
        Pace warmPace = partlyTimed || total.warmUpOps() == 0
                ? chipPace
                : new Pace(WarmUp.stepsWithout(workload), chipPace.share());
        Chips parallel = Chips.of(rows, workload.losses(), counted.placement());
        // Only brackets show when each chip was busy.
        Chips chips = workload.clock() == Clock.HOST ? parallel.within(warmPace) : parallel;
        Causes causes = Causes.of(workload, rows, total);
        return new Answers(
                counted,
                families,
                rows,
                total,
                new Pace(workload.steps()),
                chipPace,
                warmPace,
                chips,
                partial,
                causes,
                families.stream()
                        .flatMap(family -> Group.byFunction(family, HostNoise.of(workload)).stream())
                        .toList(),
                isWarmUp(workload) ? List.of() : Levers.ranked(workload, families, causes, chips, chipPace),
                ReplayCause.of(counted),
                Summary.of(rows),
                new SlowSteps(counted.steps(), families, chips),
                InterTokenLatency.of(counted.steps().latency()),
                unestimated);
    }

    /** What a running program does outside its steps is loading and warm-up, if it has steps. */
    private static boolean isWarmUp(Workload workload) {
        return workload.id().role() == WorkloadId.Role.OTHER
                && workload.facts().hasSeenSteps().orElse(false);
    }

    /** It is laid out on each call, since a scrape has no use for it. */
    public Breakdown breakdown() {
        return Breakdown.of(families, chips, chipPace, isPartial);
    }

    /** The answers without estimates. Exported counters use these. */
    public Answers counted() {
        return unestimated.orElse(this);
    }

    /** The least time that a step's ops could take. */
    public OptionalDouble limitStepSeconds() {
        return causes.limitSeconds().stream()
                .flatMap(all -> chipPace.perStep(all).stream())
                .findFirst();
    }

    /** All processes' tokens divided by the wall time in which any had a user. For a profile, the divisor is step time. */
    public OptionalDouble throughputTokensPerSecond() {
        if (pace.isOfWallTime()) {
            return pace.throughput();
        }
        boolean isProfile =
                workload.clock() == Clock.KERNEL && workload.facts().times().isEmpty();
        return isProfile ? pace.tokensPerSecond() : OptionalDouble.empty();
    }

    /** The speed that views show: the throughput, or else the speed within steps, as for a prefill. */
    public OptionalDouble serverTokensPerSecond() {
        OptionalDouble throughput = throughputTokensPerSecond();
        return throughput.isPresent() && workload.id().role() != WorkloadId.Role.PREFILL
                ? throughput
                : pace.tokensPerSecond();
    }

    /** One user's tokens a second. Where users are not known, a step is taken to make one token for each. */
    public OptionalDouble userTokensPerSecond() {
        if (latency.isPresent()
                && workload.facts()
                        .tokens()
                        .filter(Facts.Tokens.PARTIAL::equals)
                        .isEmpty()) {
            return OptionalDouble.of(latency.get().userTokensPerSecond());
        }
        return workload.facts()
                .tokens()
                .map(meaning -> switch (meaning) {
                    case ONE_USER -> pace.tokensPerSecond();
                    case PARTIAL -> OptionalDouble.empty();
                    case BATCH_UNKNOWN -> pace.stepsPerSecond();
                })
                .orElse(pace.stepsPerSecond());
    }

    /** How far the time is from the chip's limit, where any op has one. */
    public Optional<String> limitSentence() {
        if (causes.limitSeconds().isEmpty()) {
            return Optional.empty();
        }
        String chip = causes.chips().stream().map(ChipLimits::label).limit(2).collect(Collectors.joining(" and "));
        String coverage = causes.shares().isEmpty()
                ? "%s on %s. %s of the ops have a limit."
                : "%s on %s. The ops that have a limit make %s of the time.";
        String text = coverage.formatted(
                timeAgainstLimit(causes.limitSeconds().orElseThrow()),
                chip,
                Units.percent(causes.shareOf(each -> each.limits().isPresent())));
        long lost =
                workload.losses().count(Loss.Kind.INVALID) + workload.losses().count(Loss.Kind.DROPPED);
        return Optional.of(
                lost == 0
                        ? text
                        : "%s This leaves out %s whose time is not known.".formatted(text, Units.count(lost, "op")));
    }

    private String timeAgainstLimit(double limitSeconds) {
        OptionalDouble stepLimit = limitStepSeconds();
        if (stepLimit.isPresent() && pace.meanStepSeconds().isPresent()) {
            return (Layers.of(workload.facts()).isPresent()
                            ? "A step of the whole model, as modelled, takes "
                            : "A step takes ")
                    + against(pace.meanStepSeconds().orElseThrow(), stepLimit.orElseThrow());
        }
        if (total.lacksTimes()) {
            return stepLimit.isPresent()
                    ? "A step's ops have a limit of " + Units.time(stepLimit.orElseThrow())
                    : "In all the ops have a limit of " + Units.time(limitSeconds);
        }
        String comparison = against(chips.slowest().time().seconds(), limitSeconds);
        return chips.areSeveral()
                ? "In all, %s, the ops take %s".formatted(breakdown().scope(), comparison)
                : "In all the ops take " + comparison;
    }

    private static String against(double seconds, double limitSeconds) {
        return "%s, against a limit of %s (%s)"
                .formatted(Units.time(seconds), Units.time(limitSeconds), Units.percent(limitSeconds / seconds));
    }

    /** A lever's share of a step, or of the slowest chip's time where steps were not timed. */
    public double shareOf(Lever lever) {
        return lever.shareOfToken(warmPace)
                .orElse(lever.saving().seconds() / chips.slowest().time().seconds());
    }

    /** "in0_block_w 2 → 8 saves 20.10 µs a step". */
    public String sentenceOf(Lever.Offer offer) {
        return "%s saves %s".formatted(offer.change().summary(), chipPace.stepPhrase(offer.saving()));
    }

    public boolean isNegligible(Lever lever) {
        return shareOf(lever) < MIN_WORTH_SHOWING;
    }

    public List<Lever> leversWorthShowing() {
        return levers.stream().filter(lever -> !isNegligible(lever)).toList();
    }

    /** "447.0 µs a step (39.0%), modelled". */
    public String priceOf(Lever lever) {
        String template = switch (lever.basis()) {
            case MEASURED -> "%s (%s), measured";
            case MODELLED -> "%s (%s), modelled";
            case AT_MOST -> "at most %s (%s)";
        };
        return template.formatted(chipPace.stepPhrase(lever.saving()), Units.percent(shareOf(lever)));
    }

    public OptionalDouble goodShareByFamily() {
        return Group.goodShare(families, Family::fit, Family::total);
    }

    /** The fits by function, for the families that have several functions. */
    public List<Group> functionsOfMixedFamilies() {
        Map<String, Long> counts =
                functions.stream().collect(Collectors.groupingBy(Group::family, Collectors.counting()));
        return functions.stream()
                .filter(group -> counts.getOrDefault(group.family(), 0L) > 1)
                .toList();
    }

    /** Why there is no lever worth showing, if there is none. */
    public Optional<String> whyNoLever() {
        if (isWarmUp(workload)) {
            return Optional.of("Loading and warm-up get no advice, since no user waits for them.");
        }
        if (chips.partial()) {
            return Optional.of("Nothing can be priced, since the chips' times are incomplete.");
        }
        if (total.ops() == 0 && total.untimedOps() > 0) {
            return Optional.of("Nothing can be priced without the ops' times.");
        }
        if (levers.isEmpty()
                && families.stream().anyMatch(family -> family.fit().verdict() == Verdict.NOISY)) {
            return Optional.of(
                    workload.steps().isHostBusy()
                            ? "Nothing can be priced, since the host was busy: give the decode thread a CPU of its own, and measure again."
                            : "Nothing can be priced, since stalls have moved the lines: find their cause in the slow steps, and measure again.");
        }
        if (levers.isEmpty()) {
            return Optional.of(
                    "Nothing can be priced: there is no op with a cause to remove, no good fit with a fixed cost that merging would save, no replay or failure that costs time, and no imbalance.");
        }
        return Optional.of(
                        "Nothing that can be priced would save " + Units.percent(MIN_WORTH_SHOWING) + " of the time.")
                .filter(_ -> leversWorthShowing().isEmpty());
    }

    /** For figures over all chips. */
    public Column.Basis basis() {
        return new Column.Basis(pace, total.time());
    }

    /** The family must be one of {@link #families}. */
    public Fit fitOf(String family) {
        return families.stream()
                .filter(each -> each.name().equals(family))
                .findFirst()
                .orElseThrow()
                .fit();
    }
}
