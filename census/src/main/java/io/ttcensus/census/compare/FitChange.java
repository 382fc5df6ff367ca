package io.ttcensus.census.compare;

import io.ttcensus.census.fit.Family;
import io.ttcensus.census.fit.Fit;
import io.ttcensus.census.fit.Point;
import io.ttcensus.census.model.text.Units;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/** A family's line before and after, where both are good, and which of its two costs changed. */
public record FitChange(String family, Fit.Line before, Fit.Line after, boolean fixedChanged, boolean perTileChanged) {
    /** An exact line has no standard error, so a cost must also move some row's time by this share. */
    private static final double MIN_EFFECT = 0.01;

    static List<FitChange> of(Run base, Run run) {
        Map<String, Family> after = run.families().stream().collect(Collectors.toMap(Family::name, family -> family));
        return base.families().stream()
                .flatMap(family -> family
                        .fit()
                        .goodLine()
                        .flatMap(was -> Optional.ofNullable(after.get(family.name()))
                                .flatMap(other -> other.fit().goodLine())
                                .map(is -> of(family, was, is)))
                        .stream())
                .toList();
    }

    private static FitChange of(Family family, Fit.Line was, Fit.Line is) {
        LongSummaryStatistics widths =
                Point.of(family.rows()).stream().mapToLong(Point::tiles).summaryStatistics();
        Fit.StandardErrors one = was.standardErrors().orElseThrow();
        Fit.StandardErrors other = is.standardErrors().orElseThrow();
        int freedom = was.widths() + is.widths() - 4;
        double fixed = Math.abs(is.fixedSeconds() - was.fixedSeconds());
        double perTile = Math.abs(is.perTileSeconds() - was.perTileSeconds());
        return new FitChange(
                family.name(),
                was,
                is,
                fixed > MIN_EFFECT * was.secondsAt(widths.getMin())
                        && Significance.isBeyond(fixed, Math.hypot(one.fixedSeconds(), other.fixedSeconds()), freedom),
                perTile * (double) widths.getMax() > MIN_EFFECT * was.secondsAt(widths.getMax())
                        && Significance.isBeyond(
                                perTile, Math.hypot(one.perTileSeconds(), other.perTileSeconds()), freedom));
    }

    /** "gdn: the fixed cost rose from 10.00 µs to 15.00 µs; the per-tile cost is the same within its error." */
    public Optional<String> sentence() {
        String fixed = clause("fixed", fixedChanged, before.fixedSeconds(), after.fixedSeconds());
        String perTile = clause("per-tile", perTileChanged, before.perTileSeconds(), after.perTileSeconds());
        return Optional.of(
                        "%s: %s; %s.".formatted(family, fixedChanged ? fixed : perTile, fixedChanged ? perTile : fixed))
                .filter(_ -> fixedChanged || perTileChanged);
    }

    private static String clause(String cost, boolean changed, double was, double is) {
        return changed
                ? "the %s cost %s from %s to %s"
                        .formatted(cost, is > was ? "rose" : "fell", Units.time(was), Units.time(is))
                : "the %s cost is the same within its error".formatted(cost);
    }
}
