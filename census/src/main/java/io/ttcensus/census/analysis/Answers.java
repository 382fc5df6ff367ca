package io.ttcensus.census.analysis;

import io.ttcensus.census.fit.Family;
import io.ttcensus.census.fit.Fit;
import io.ttcensus.census.model.Row;
import io.ttcensus.census.model.Tally;
import io.ttcensus.census.model.Workload;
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
        List<Group> functions,
        List<Lever> levers,
        List<ReplayCause> replayCauses,
        Summary summary) {
    public static Answers of(Workload workload) {
        List<Family> families = Family.allOf(workload);
        List<Row> rows =
                families.stream().flatMap(family -> family.rows().stream()).toList();
        Pace pace = new Pace(workload.steps());
        Chips chips = Chips.of(rows, workload.losses());
        return new Answers(
                workload,
                families,
                rows,
                Tally.sum(families.stream().map(Family::total)),
                pace,
                chips,
                Breakdown.of(families, chips, pace),
                families.stream()
                        .flatMap(family -> Group.byFunction(family).stream())
                        .toList(),
                Lever.ranked(families, chips, pace),
                ReplayCause.of(rows, workload.replays()),
                Summary.of(rows));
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

    /** Why there is no lever, if there is none. */
    public Optional<String> whyNoLever() {
        return Optional.of(
                        chips.partial()
                                ? "Nothing can be priced, since the chips' times are incomplete."
                                : "Nothing can be priced: there is no good line with a fixed cost to merge away, no replay with a clean mean to compare, and no imbalance.")
                .filter(_ -> levers.isEmpty());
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
