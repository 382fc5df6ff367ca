package io.ttcensus.census.answers;

import io.ttcensus.census.advice.Lever;
import io.ttcensus.census.advice.Levers;
import io.ttcensus.census.fit.Family;
import io.ttcensus.census.fit.Fit;
import io.ttcensus.census.fit.Group;
import io.ttcensus.census.limits.Causes;
import io.ttcensus.census.limits.ChipLimits;
import io.ttcensus.census.model.Clock;
import io.ttcensus.census.model.Loss;
import io.ttcensus.census.model.Row;
import io.ttcensus.census.model.Steps;
import io.ttcensus.census.model.Tally;
import io.ttcensus.census.model.Workload;
import io.ttcensus.census.model.text.Units;
import io.ttcensus.census.steps.Breakdown;
import io.ttcensus.census.steps.Chips;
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
 * <p>They are of all the ops that ran: where only some steps were timed, the others' ops have the same means.
 *
 * @param workload as it was counted
 * @param chipPace for the time of one chip, which may have had only its rank's part of the steps
 * @param unestimated the answers from the counts alone, where those differ
 * @param functions the fit of each (family, function)
 */
public record Answers(
        Workload workload,
        List<Family> families,
        List<Row> rows,
        Tally total,
        Pace pace,
        Pace chipPace,
        Chips chips,
        Breakdown breakdown,
        Causes causes,
        List<Group> functions,
        List<Lever> levers,
        List<ReplayCause> replayCauses,
        Summary summary,
        SlowSteps slowSteps,
        Optional<Answers> unestimated) {
    private static final double LEAST_WORTH_SHOWING = 0.005;

    public static Answers of(Workload counted) {
        Workload estimate = Estimate.of(counted);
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
        // Times from some of the steps, spread over them all, would be too low.
        boolean diluted = Tally.sum(rows.stream().map(Row::total).filter(tally -> tally.ops() > 0))
                .lacksTimes();
        Pace chipPace = new Pace(diluted ? Steps.NONE : workload.steps(), Estimate.shareOfSteps(workload.steps()));
        boolean partial = chipPace.hasTokens()
                && (Notices.tokensArePartial(workload) || (total.ops() > 0 && total.untimedOps() > 0));
        Chips chips = Chips.of(rows, workload.losses());
        Causes causes = Causes.of(workload, rows, total);
        return new Answers(
                counted,
                families,
                rows,
                total,
                new Pace(workload.steps()),
                chipPace,
                chips,
                Breakdown.of(families, chips, chipPace, partial),
                causes,
                families.stream()
                        .flatMap(family -> Group.byFunction(family).stream())
                        .toList(),
                Levers.ranked(workload, families, causes, chips, chipPace),
                ReplayCause.of(rows, workload.replays()),
                Summary.of(rows),
                new SlowSteps(counted, families, chips),
                unestimated);
    }

    /** For counters, which must hold nothing but what was counted. */
    public Answers counted() {
        return unestimated.orElse(this);
    }

    /** The least time that a step's ops could take. */
    public OptionalDouble limitStepSeconds() {
        return causes.limitSeconds().stream()
                .flatMap(all -> chipPace.perStep(all).stream())
                .findFirst();
    }

    /** The tokens of all processes together, over the wall time in which any was decoding. A profile has only step time. */
    public OptionalDouble throughputTokensPerSecond() {
        return pace.isOfWallTime()
                ? workload.steps().periods().tokensPerSecond()
                : workload.clock() == Clock.KERNEL && workload.facts().times().isEmpty()
                        ? pace.tokensPerSecond()
                        : OptionalDouble.empty();
    }

    /** One user's tokens a second: where a step makes a token for each, that is the steps a second. */
    public OptionalDouble userTokensPerSecond() {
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
        long lost =
                workload.losses().count(Loss.Kind.INVALID) + workload.losses().count(Loss.Kind.DROPPED);
        return causes.limitSeconds().stream()
                .mapToObj(all -> {
                    OptionalDouble step =
                            limitStepSeconds().isPresent() ? pace.meanStepSeconds() : OptionalDouble.empty();
                    double taken = step.orElse(chips.slowest().time().seconds());
                    double limit = step.isPresent() ? limitStepSeconds().orElseThrow() : all;
                    String against = step.isEmpty() && total.lacksTimes()
                            ? (limitStepSeconds().isPresent() ? "A step's ops have" : "In all the ops have")
                                    + " a limit of "
                                    + Units.time(limitStepSeconds().orElse(all))
                            : (step.isPresent()
                                            ? "A step takes "
                                            : breakdown.scoped("In all") + (chips.areSeveral() ? "," : "")
                                                    + " the ops take ")
                                    + Units.time(taken) + ", against a limit of " + Units.time(limit) + " ("
                                    + Units.percent(limit / taken) + ")";
                    String share =
                            Units.percent(causes.shareOf(each -> each.limits().isPresent()));
                    return against + " on "
                            + causes.chips().stream()
                                    .map(ChipLimits::label)
                                    .limit(2)
                                    .collect(Collectors.joining(" and "))
                            + (causes.shares().isEmpty()
                                    ? ". " + share + " of the ops have a limit."
                                    : ". The ops that have a limit make " + share + " of the time.")
                            + (lost == 0
                                    ? ""
                                    : " This leaves out " + Units.count(lost, "op") + " whose time is not known.");
                })
                .findFirst();
    }

    /** A lever's share of a step, or of the slowest chip's time where steps were not timed. */
    public double shareOf(Lever lever) {
        return lever.shareOfToken(chipPace)
                .orElse(lever.saving().seconds() / chips.slowest().time().seconds());
    }

    public boolean isTrifle(Lever lever) {
        return shareOf(lever) < LEAST_WORTH_SHOWING;
    }

    /** Those that are no trifles. */
    public List<Lever> leversWorthShowing() {
        return levers.stream().filter(lever -> !isTrifle(lever)).toList();
    }

    /** "447.0 µs a step (39.0%), modelled". */
    public String priceOf(Lever lever) {
        String price = chipPace.stepPhrase(lever.saving()) + " (" + Units.percent(shareOf(lever)) + ")";
        return lever.basis() == Lever.Basis.AT_MOST
                ? lever.basis().phrase + " " + price
                : price + ", " + lever.basis().phrase;
    }

    public OptionalDouble goodShareByFamily() {
        return Group.goodShare(families, Family::fit, Family::total);
    }

    /** The fits by function that say more than their family's, because it has several functions. */
    public List<Group> functionsOfMixedFamilies() {
        Map<String, Long> counts =
                functions.stream().collect(Collectors.groupingBy(Group::family, Collectors.counting()));
        return functions.stream()
                .filter(group -> counts.getOrDefault(group.family(), 0L) > 1)
                .toList();
    }

    /** Why there is no lever worth showing, if there is none. */
    public Optional<String> whyNoLever() {
        if (chips.partial()) {
            return Optional.of("Nothing can be priced, since the chips' times are incomplete.");
        }
        if (total.ops() == 0 && total.untimedOps() > 0) {
            return Optional.of("Nothing can be priced without the ops' times.");
        }
        if (levers.isEmpty()) {
            return Optional.of(
                    "Nothing can be priced: there is no op with a cause to end, no good line with a fixed cost to merge away, no replay with a clean mean to compare, and no imbalance.");
        }
        return Optional.of(
                        "Nothing that can be priced would save " + Units.percent(LEAST_WORTH_SHOWING) + " of the time.")
                .filter(_ -> leversWorthShowing().isEmpty());
    }

    /** For figures over all chips. */
    public Column.Basis basis() {
        return new Column.Basis(pace, total.time());
    }

    /** The family must be one of these. */
    public Fit fitOf(String family) {
        return families.stream()
                .filter(each -> each.name().equals(family))
                .findFirst()
                .orElseThrow()
                .fit();
    }
}
