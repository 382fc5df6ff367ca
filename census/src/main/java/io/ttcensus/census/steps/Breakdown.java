package io.ttcensus.census.steps;

import io.ttcensus.census.fit.Family;
import io.ttcensus.census.model.Row;
import io.ttcensus.census.model.Tally;
import io.ttcensus.census.model.TimePart;
import io.ttcensus.census.model.text.Units;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.StringJoiner;
import java.util.stream.Stream;

/**
 * Where the time goes. A step waits for the slowest of chips that work in parallel, so it is then that chip's time.
 *
 * @param scope names that chip, and is empty with only one
 * @param families the costliest first, by all of their time
 * @param apart the time that is in no family's clean time, where there is any
 * @param wholeSeconds the sum of all the parts, as they are shown
 * @param note says so when the parts do not add up to a token's time
 */
public record Breakdown(
        String scope,
        Tally total,
        List<Part> families,
        List<Part> apart,
        double wholeSeconds,
        Optional<String> note,
        String sentence) {
    private static final double MIN_MISMATCH = 0.05;

    public enum Kind {
        FAMILY("", ""),
        WARM_UP("warm-up", " of warm-up"),
        BATCHES("in batches", " in batches"),
        RECOVERY("recovery", " recovering"),
        FAILED("failed", " in descriptors that failed"),
        OUTSIDE("outside descriptors", " outside descriptors");

        private final String name;
        private final String ending;

        Kind(String name, String ending) {
            this.name = name;
            this.ending = ending;
        }
    }

    /** For a family, {@code cost} is its clean time without warm-up, and {@code rows} have its other parts too. */
    public record Part(Kind kind, String name, Cost cost, List<Row> rows, Tally tally) {}

    public static Breakdown of(List<Family> families, Chips chips, Pace pace, boolean partial) {
        List<Part> parts = new ArrayList<>();

        for (Family family : families) {
            List<Row> rows = chips.workInParallel()
                    ? family.rows().stream()
                            .map(row -> row.onlyOn(chips.slowest().device()))
                            .toList()
                    : family.rows();
            Tally tally = Tally.sum(rows.stream().map(Row::total));
            parts.add(new Part(Kind.FAMILY, family.name(), pace.cost(tally.steadyTime()), rows, tally));
        }
        parts.sort(
                Comparator.comparing((Part part) -> Row.wholeTime(part.rows())).reversed());
        List<Row> all = parts.stream().flatMap(part -> part.rows().stream()).toList();
        Tally total = Tally.sum(parts.stream().map(Part::tally));
        double outside = pace.outsideSecondsPerToken().orElse(0);
        List<Part> apart = Stream.of(
                        partOf(Kind.WARM_UP, pace.cost(TimePart.WARM_UP.of(all))),
                        partOf(Kind.BATCHES, pace.cost(TimePart.BATCHED.of(all))),
                        partOf(Kind.RECOVERY, pace.cost(TimePart.RECOVERED.of(all))),
                        partOf(Kind.FAILED, pace.cost(TimePart.FAILED.of(all))),
                        partOf(Kind.OUTSIDE, new Cost(outside * pace.tokenCount(), OptionalDouble.of(outside))))
                .filter(part -> part.cost().seconds() > 0)
                .toList();
        double whole = Stream.concat(parts.stream(), apart.stream())
                .mapToDouble(part -> part.cost().shownSeconds())
                .sum();
        String scope = scopeOf(chips);
        return new Breakdown(
                scope,
                total,
                List.copyOf(parts),
                apart,
                whole,
                Stream.concat(
                                mismatch(whole, pace).filter(_ -> whole > 0).stream(),
                                Stream.of(
                                                "Figures per token are partial, since they lack the samples that were dropped, invalid, filtered or untimed.")
                                        .filter(_ -> partial))
                        .reduce((one, other) -> one + " " + other),
                sentence(scope, total, apart, pace) + (partial ? " (partial)" : ""));
    }

    private static String scopeOf(Chips chips) {
        if (!chips.areSeveral()) {
            return "";
        }
        if (chips.takeTurns()) {
            return "on %s chips that take turns".formatted(chips.all().size());
        }
        String template = chips.sum().isZero() ? "on chip %s, one of %s" : "on chip %s, the slowest of %s";
        return template.formatted(chips.slowest().device(), chips.all().size());
    }

    public double shareOf(Part part) {
        return wholeSeconds == 0 ? 0 : part.cost.shownSeconds() / wholeSeconds;
    }

    /** "Families" becomes "Families, on chip 4, the slowest of 8". */
    public String scoped(String subject) {
        return scoped(subject, scope);
    }

    private static String scoped(String subject, String scope) {
        return scope.isEmpty() ? subject : subject + ", " + scope;
    }

    private static Part partOf(Kind kind, Cost cost) {
        return new Part(kind, kind.name, cost, List.of(), Tally.ZERO);
    }

    private static Optional<String> mismatch(double whole, Pace pace) {
        double token = pace.tokenSeconds().orElse(whole);
        return Math.abs(whole - token) <= MIN_MISMATCH * token
                ? Optional.empty()
                : Optional.of("These add up to " + Units.time(whole) + ", but a token takes " + Units.time(token) + ": "
                        + (whole > token
                                ? "some overlap, or lie in no timed step."
                                : "the rest is not accounted for."));
    }

    private static String sentence(String scope, Tally total, List<Part> apart, Pace pace) {
        // With a batch, a token has only a fraction of each op.
        double each = pace.isBatched() ? pace.stepCount() : pace.hasTokens() ? pace.tokenCount() : 1;
        String subject = pace.isBatched()
                ? "A step of " + Units.number(pace.tokenCount() / each) + " tokens"
                : pace.hasTokens() ? "A token" : "In all";
        StringJoiner parts = new StringJoiner("; ", scoped(subject, scope) + ": ", "");
        if (total.ops() > 0 || total.untimedOps() == 0) {
            parts.add(Units.number((double) total.ops() / each) + " clean descriptors in "
                    + Units.time(total.steadyTime().seconds() / each));
        }
        if (total.untimedOps() > 0) {
            parts.add(Units.number((double) total.untimedOps() / each) + " untimed descriptors");
        }
        for (Part part : apart) {
            String share = part.kind == Kind.OUTSIDE
                    ? " (" + Units.percent(pace.outsideShare().orElseThrow()) + ")"
                    : "";
            parts.add(Units.time(part.cost.seconds() / each) + share + part.kind.ending);
        }
        return parts.toString();
    }
}
