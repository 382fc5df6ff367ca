package io.ttcensus.census.fit;

import io.ttcensus.census.model.Key;
import io.ttcensus.census.model.Row;
import io.ttcensus.census.model.Tally;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.TreeMap;
import java.util.function.Function;

/**
 * Some of a family's rows, fitted by themselves.
 *
 * @param values its values in the columns of a split, or empty
 */
public record Group(String family, String function, String values, List<Row> rows, Tally total, Fit fit) {
    /** One for each function of the family, in the order first seen. */
    public static List<Group> byFunction(Family family, HostNoise noise) {
        return Row.groupedBy(Key::function, family.rows()).stream()
                .map(rows ->
                        of("", rows.size() == family.rows().size() ? family : Family.of(family.name(), rows, noise)))
                .toList();
    }

    /** One for each family, function and set of values. */
    public static List<Group> bySplit(Map<SplitKey, Tally> tallies) {
        Map<List<String>, List<Row>> groups = new LinkedHashMap<>();
        tallies.forEach((split, tally) -> groups.computeIfAbsent(
                        List.of(
                                split.values(),
                                split.key().family(),
                                split.key().function()),
                        _ -> new ArrayList<>())
                .add(new Row(split.key(), tally, new TreeMap<>(), new TreeMap<>())));
        return groups.entrySet().stream()
                .map(group -> of(
                        group.getKey().getFirst(), Family.of(group.getKey().get(1), group.getValue(), HostNoise.NONE)))
                .toList();
    }

    private static Group of(String values, Family rows) {
        return new Group(
                rows.name(), rows.rows().getFirst().key().function(), values, rows.rows(), rows.total(), rows.fit());
    }

    /** The share of the clean time that is in items with a good fit. It is empty where there is no time. */
    public static <T> OptionalDouble goodShare(List<T> fitted, Function<T, Fit> fit, Function<T, Tally> total) {
        double all = fitted.stream()
                .mapToDouble(each -> total.apply(each).steadyTime().seconds())
                .sum();
        double good = fitted.stream()
                .filter(each -> fit.apply(each).verdict() == Verdict.GOOD)
                .mapToDouble(each -> total.apply(each).steadyTime().seconds())
                .sum();
        return all == 0 ? OptionalDouble.empty() : OptionalDouble.of(good / all);
    }

    public static OptionalDouble goodShare(List<Group> groups) {
        return goodShare(groups, Group::fit, Group::total);
    }

    public String name() {
        return family + "/" + function + (values.isEmpty() ? "" : " " + values);
    }
}
