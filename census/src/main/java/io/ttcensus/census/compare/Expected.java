package io.ttcensus.census.compare;

import io.ttcensus.census.fit.Family;
import io.ttcensus.census.fit.Fit;
import io.ttcensus.census.fit.Group;
import io.ttcensus.census.fit.HostNoise;
import io.ttcensus.census.model.Key;
import io.ttcensus.census.model.Tally;
import io.ttcensus.census.model.time.Elapsed;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * What a width that the baseline never ran would have taken there.
 *
 * @param nearest the baseline's row of the same function that is closest in width. The line's slope leads on from it, so
 *     that its own distance from the line cancels out.
 * @param doubtSeconds how far the line may be off at this width
 */
record Expected(Run.Part nearest, double seconds, double doubtSeconds) {
    /** For each of the keys that the baseline lacks and has a good line for: its function's, or else its family's. */
    static Map<Key, Expected> of(Run base, Collection<Key> keys) {
        Map<String, List<Key>> wanted = keys.stream()
                .filter(key -> key.hasTiles() && !base.keys().contains(key))
                .collect(Collectors.groupingBy(Key::family));
        Map<Key, Expected> all = new HashMap<>();
        for (Family family : wanted.isEmpty() ? List.<Family>of() : base.families()) {
            List<Key> added = wanted.getOrDefault(family.name(), List.of());
            for (Group function :
                    added.isEmpty() ? List.<Group>of() : Group.byFunction(family, HostNoise.of(base.workload))) {
                TreeMap<Long, Key> widths = new TreeMap<>();
                function.rows().stream()
                        .filter(row ->
                                row.key().hasTiles() && !row.total().time().isZero())
                        .forEach(row -> widths.put(row.key().tiles(), row.key()));
                Optional<Fit.Line> line = function.fit().goodLine().or(family.fit()::goodLine);
                if (line.isPresent() && !widths.isEmpty()) {
                    added.stream()
                            .filter(key -> key.function()
                                    .equals(widths.firstEntry().getValue().function()))
                            .forEach(key -> all.put(
                                    key, from(base.row(nearest(widths, key.tiles())), line.get(), key.tiles())));
                }
            }
        }
        all.values().removeIf(expected -> expected.seconds <= 0);
        return all;
    }

    private static Key nearest(TreeMap<Long, Key> widths, long tiles) {
        return Stream.of(widths.floorEntry(tiles), widths.ceilingEntry(tiles))
                .filter(Objects::nonNull)
                .map(Map.Entry::getValue)
                .min(Comparator.comparingLong(key -> Math.abs(key.tiles() - tiles)))
                .orElseThrow();
    }

    private static Expected from(Run.Part nearest, Fit.Line line, long tiles) {
        double further = (double) (tiles - nearest.key().tiles());
        double seconds = nearest.total().meanSeconds() + line.perTileSeconds() * further;
        double slopeError =
                line.standardErrors().map(Fit.StandardErrors::perTileSeconds).orElse(0.0);
        double distance = Math.min(1, Math.abs(further) / (double) nearest.key().tiles());
        return new Expected(
                nearest, seconds, 2 * slopeError * Math.abs(further) + distance * line.worstError() * seconds);
    }

    /** The nearest row's ops, as if they had this width. */
    Run.Part asPart(Key key) {
        double factor = seconds / nearest.total().meanSeconds();
        Map<Long, Tally> chips = new HashMap<>();
        nearest.chips()
                .forEach((chip, tally) -> chips.put(
                        chip,
                        Tally.clean(
                                tally.ops(),
                                Elapsed.ofSeconds(tally.time().seconds() * factor),
                                tally.squaredSeconds() * factor * factor)));
        return new Run.Part(key, Optional.empty(), chips);
    }
}
