package io.ttcensus.census.analysis;

import io.ttcensus.census.fit.Family;
import io.ttcensus.census.fit.Fit;
import io.ttcensus.census.model.Clock;
import io.ttcensus.census.model.Loss;
import io.ttcensus.census.model.Row;
import io.ttcensus.census.model.Tally;
import io.ttcensus.census.model.Workload;
import io.ttcensus.census.model.text.Units;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.stream.Collectors;

/**
 * Everything that is worked out from one workload, once, for every output to show.
 *
 * @param functions the fit of each (family, function)
 */
public record Answers(
        Workload workload,
        List<Family> families,
        List<Row> rows,
        Tally total,
        Pace pace,
        Chips chips,
        Breakdown breakdown,
        Causes causes,
        List<Group> functions,
        List<Lever> levers,
        List<ReplayCause> replayCauses,
        Summary summary) {
    private static final double LEAST_WORTH_SHOWING = 0.005;

    public static Answers of(Workload workload) {
        List<Family> families = Family.allOf(workload);
        List<Row> rows =
                families.stream().flatMap(family -> family.rows().stream()).toList();
        Tally total = Tally.sum(families.stream().map(Family::total));
        Pace pace = new Pace(workload.steps());
        Chips chips = Chips.of(rows, workload.losses());
        Causes causes = Causes.of(workload, rows, total);
        return new Answers(
                workload,
                families,
                rows,
                total,
                pace,
                chips,
                Breakdown.of(families, chips, pace, Notices.tokensArePartial(workload)),
                causes,
                families.stream()
                        .flatMap(family -> Group.byFunction(family).stream())
                        .toList(),
                Levers.ranked(workload, families, causes, chips, pace),
                ReplayCause.of(rows, workload.replays()),
                Summary.of(rows));
    }

    /** The least time that a step's ops could take. */
    public OptionalDouble limitStepSeconds() {
        return causes.limitSeconds().stream()
                .flatMap(all -> pace.perStep(all).stream())
                .findFirst();
    }

    /** The tokens of all processes together. Only a profile's steps, which follow each other, are known to give it. */
    public OptionalDouble throughputTokensPerSecond() {
        return workload.clock() == Clock.KERNEL ? pace.tokensPerSecond() : OptionalDouble.empty();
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
                    return (step.isPresent()
                                    ? "A step takes "
                                    : breakdown.scoped("In all") + (chips.areSeveral() ? "," : "") + " the ops take ")
                            + Units.time(taken) + ", against a limit of " + Units.time(limit) + " ("
                            + Units.percent(limit / taken) + ") on "
                            + causes.chips().stream()
                                    .map(ChipLimits::label)
                                    .limit(2)
                                    .collect(Collectors.joining(" and "))
                            + ". The ops that have a limit make "
                            + Units.percent(causes.shareOf(each -> each.limits().isPresent())) + " of the time."
                            + (lost == 0
                                    ? ""
                                    : " This leaves out " + Units.count(lost, "op") + " whose time is not known.");
                })
                .findFirst();
    }

    /** A lever's share of a step, or of the slowest chip's time where steps were not timed. */
    public double shareOf(Lever lever) {
        return lever.shareOfToken(pace)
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
        String price = pace.stepPhrase(lever.saving()) + " (" + Units.percent(shareOf(lever)) + ")";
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
