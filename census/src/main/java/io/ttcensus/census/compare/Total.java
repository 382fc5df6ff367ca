package io.ttcensus.census.compare;

import io.ttcensus.census.answers.Estimate;
import io.ttcensus.census.model.Clock;
import io.ttcensus.census.model.Key;
import io.ttcensus.census.model.Losses;
import io.ttcensus.census.model.Rate;
import io.ttcensus.census.model.Tally;
import io.ttcensus.census.model.text.Labelled;
import io.ttcensus.census.model.text.Units;
import io.ttcensus.census.model.time.Elapsed;
import io.ttcensus.census.steps.Chips;
import io.ttcensus.census.steps.Pace;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The time of one step (or of all ops, without steps) before and after, and the contributions to its change, largest first.
 *
 * @param scale the new run's length divided by the baseline's. The new time has been divided by it.
 */
public record Total(
        Basis basis,
        double baseSeconds,
        double newSeconds,
        double baseOps,
        double newOps,
        double scale,
        List<Contribution> contributions) {
    /** Less than this share of the total is rounding. */
    private static final double ROUNDING_ERROR = 1e-12;

    public enum Basis implements Labelled {
        STEP("A step takes"),
        /** Where steps were counted and not timed. */
        OPS_OF_A_STEP("A step's ops take"),
        RECORDING("The ops take");

        private final String subject;

        Basis(String subject) {
            this.subject = subject;
        }

        static Basis of(boolean stepped, boolean timed) {
            if (!stepped) {
                return RECORDING;
            }
            return timed ? STEP : OPS_OF_A_STEP;
        }
    }

    /** How a side's ops count in its total: with steps only the busiest chip's do, unless the chips take turns. */
    private record Measure(OptionalLong chip, double divisor) {
        static Measure of(Run run, boolean stepped, double scale) {
            if (!stepped) {
                return new Measure(OptionalLong.empty(), scale);
            }
            Chips all = Chips.of(run.workload.rows(), Losses.NONE, run.workload.placement());
            boolean takeTurns = run.workload.clock() == Clock.HOST
                    && all.within(new Pace(run.workload.steps(), Estimate.shareOfSteps(run.workload.steps())))
                            .takeTurns();
            return new Measure(
                    takeTurns || all.all().isEmpty()
                            ? OptionalLong.empty()
                            : OptionalLong.of(all.slowest().device()),
                    (double) run.steps() * Estimate.shareOfSteps(run.workload.steps()));
        }

        boolean leavesOutChipsOf(Run run) {
            return chip.isPresent() && run.workload.chipCount() > 1;
        }

        Tally of(Run.Part part) {
            return chip.isPresent() ? part.on(chip.getAsLong()) : part.total();
        }

        double sum(Run run, Set<Key> keys, ToDoubleFunction<Tally> figure) {
            return keys.stream()
                            .flatMap(key -> Stream.of(run.row(key), run.batched(key)))
                            .map(this::of)
                            .mapToDouble(figure)
                            .sum()
                    / divisor;
        }
    }

    private record Piece(Contribution.Kind kind, Pair pair, double seconds) {}

    /** None where a side has no time. Rows in {@code elsewhere} are left out of a total without steps. */
    static Optional<Total> of(Run base, Run run, Set<Key> elsewhere) {
        boolean stepped = base.steps() > 0 && run.steps() > 0;
        OptionalDouble baseStep = new Pace(base.workload.steps()).meanStepSeconds();
        OptionalDouble newStep = new Pace(run.workload.steps()).meanStepSeconds();
        Basis basis = Basis.of(stepped, baseStep.isPresent() && newStep.isPresent());
        double scale = stepped ? 1 : run.countRatioTo(base);
        Measure before = Measure.of(base, stepped, 1);
        Measure after = Measure.of(run, stepped, scale);
        Set<Key> keys = new LinkedHashSet<>(base.keys());
        keys.addAll(run.keys());
        keys.addAll(base.batches.keySet());
        keys.addAll(run.batches.keySet());
        keys.removeAll(stepped ? Set.of() : elsewhere);
        double baseBusy = before.sum(base, keys, tally -> tally.wholeTime().seconds());
        double newBusy = after.sum(run, keys, tally -> tally.wholeTime().seconds());
        boolean timed =
                !base.workload.total().lacksTimes() && !run.workload.total().lacksTimes();
        if (basis != Basis.STEP && (!timed || baseBusy == 0 || newBusy == 0)) {
            return Optional.empty();
        }
        double baseSeconds = basis == Basis.STEP ? baseStep.orElseThrow() : baseBusy;
        double newSeconds = basis == Basis.STEP ? newStep.orElseThrow() : newBusy;
        Set<String> shrunk = base.keys().stream()
                .filter(key -> !run.keys().contains(key))
                .map(Key::family)
                .collect(Collectors.toSet());
        Map<Key, Expected> resized = Expected.of(
                base,
                run.keys().stream().filter(key -> shrunk.contains(key.family())).toList());
        List<Contribution> parts = new ArrayList<>(
                timed
                        ? byFamily(withResizing(
                                keys.stream().flatMap(key -> pieces(key, base, before, run, after)), resized, after))
                        : List.of());
        // What the ops do not explain. Where they have no times, that is all of the change.
        parts.add(
                timed && baseBusy + newBusy > 0
                        ? Contribution.ofGaps(
                                (newSeconds - newBusy) - (baseSeconds - baseBusy),
                                before.leavesOutChipsOf(base) || after.leavesOutChipsOf(run))
                        : Contribution.unexplained(newSeconds - baseSeconds));
        parts.removeIf(part -> Math.abs(part.extraSeconds()) <= ROUNDING_ERROR * baseSeconds);
        parts.sort(Comparator.comparingDouble(part -> -Math.abs(part.extraSeconds())));
        return Optional.of(new Total(
                basis,
                baseSeconds,
                newSeconds,
                before.sum(base, keys, Rate::attempts),
                after.sum(run, keys, Rate::attempts),
                scale,
                List.copyOf(parts)));
    }

    private static Stream<Piece> pieces(Key key, Run base, Measure before, Run run, Measure after) {
        List<Piece> pieces = new ArrayList<>();
        for (Pair pair : Pair.of(key, base, run)) {
            Tally was = before.of(pair.before());
            Tally is = after.of(pair.after());
            double wasSeconds = was.time().seconds() / before.divisor;
            double isSeconds = is.time().seconds() / after.divisor;
            if (was.ops() == 0 || is.ops() == 0) {
                pieces.add(new Piece(
                        pair.before().chips().isEmpty()
                                ? Contribution.Kind.ADDED
                                : pair.after().chips().isEmpty() ? Contribution.Kind.REMOVED : Contribution.Kind.MORE,
                        pair,
                        isSeconds - wasSeconds));
            } else {
                double atTheOldMean = was.meanSeconds() * (double) is.ops() / after.divisor;
                pieces.add(new Piece(Contribution.Kind.SLOWER, pair, isSeconds - atTheOldMean));
                pieces.add(new Piece(Contribution.Kind.MORE, pair, atTheOldMean - wasSeconds));
            }
        }

        Pair whole = new Pair(base.row(key), run.row(key));
        ToDoubleFunction<Function<Tally, Elapsed>> extra =
                time -> time.apply(after.of(whole.after())).seconds() / after.divisor
                        - time.apply(before.of(whole.before())).seconds() / before.divisor;
        pieces.add(new Piece(Contribution.Kind.REPLAYS, whole, extra.applyAsDouble(Tally::recoveredTime)));
        pieces.add(new Piece(Contribution.Kind.FAILURES, whole, extra.applyAsDouble(Tally::failedTime)));
        pieces.add(new Piece(
                Contribution.Kind.BATCHES,
                whole,
                after.of(run.batched(key)).wholeTime().seconds() / after.divisor
                        - before.of(base.batched(key)).wholeTime().seconds() / before.divisor));
        return pieces.stream();
    }

    /** Where a family's widths were replaced, what its line explains is one contribution, and the rest is its speed. */
    private static Stream<Piece> withResizing(Stream<Piece> pieces, Map<Key, Expected> resized, Measure after) {
        Set<String> families = resized.keySet().stream().map(Key::family).collect(Collectors.toSet());
        return pieces.flatMap(piece -> {
            Expected line = resized.get(piece.pair.key());
            if (piece.kind == Contribution.Kind.ADDED && line != null) {
                double onTheLine =
                        line.seconds() * (double) after.of(piece.pair.after()).ops() / after.divisor;
                return Stream.of(
                        new Piece(Contribution.Kind.RESIZED, piece.pair, onTheLine),
                        new Piece(Contribution.Kind.SLOWER, piece.pair, piece.seconds - onTheLine));
            }
            boolean replaced = piece.kind == Contribution.Kind.REMOVED
                    && families.contains(piece.pair.key().family());
            return Stream.of(replaced ? new Piece(Contribution.Kind.RESIZED, piece.pair, piece.seconds) : piece);
        });
    }

    private static List<Contribution> byFamily(Stream<Piece> pieces) {
        return pieces
                .collect(Collectors.groupingBy(
                        piece -> List.of(piece.pair.key().family(), piece.kind),
                        LinkedHashMap::new,
                        Collectors.toList()))
                .values()
                .stream()
                .map(Total::sum)
                .toList();
    }

    private static Contribution sum(List<Piece> pieces) {
        double seconds = pieces.stream().mapToDouble(Piece::seconds).sum();
        Piece largest =
                Collections.max(pieces, Comparator.comparingDouble(piece -> piece.seconds * Math.signum(seconds)));
        Contribution.Kind kind = switch (largest.kind) {
            case SLOWER -> seconds < 0 ? Contribution.Kind.FASTER : largest.kind;
            case MORE -> seconds < 0 ? Contribution.Kind.FEWER : largest.kind;
            default -> largest.kind;
        };
        Pair pair = largest.pair;
        return new Contribution(
                kind,
                seconds,
                Optional.of(pair.key().family()),
                Optional.of(pair.key()
                        + pair.whatChanged()
                                .filter(_ -> largest.kind == Contribution.Kind.SLOWER)
                                .map(text -> ": " + text)
                                .orElse("")),
                false);
    }

    /** 0.2 is 20% slower. */
    public double change() {
        return newSeconds / baseSeconds - 1;
    }

    /** "A step takes 742.0 µs, up from 344.4 µs (+115.4%), led by gaps between ops (+397.6 µs)." */
    public String sentence() {
        String scaled = scale == 1
                ? ""
                : " The new run is " + Units.number(scale)
                        + " times as long, by the median of the shared rows' counts, and its time is divided by that.";
        if (contributions.isEmpty() || Units.time(newSeconds).equals(Units.time(baseSeconds))) {
            return basis.subject + " " + Units.time(newSeconds) + ", as before." + scaled;
        }
        Contribution lead = contributions.stream()
                .filter(part -> part.extraSeconds() > 0 == newSeconds > baseSeconds)
                .findFirst()
                .orElse(contributions.getFirst());
        String ops = Units.number(baseOps).equals(Units.number(newOps))
                ? ""
                : ", with " + Units.number(newOps) + " ops where there were " + Units.number(baseOps);
        return basis.subject + " " + Units.time(newSeconds) + (newSeconds > baseSeconds ? ", up from " : ", down from ")
                + Units.time(baseSeconds) + " (" + Units.change(change()) + ")" + ops + ", led by " + lead.name() + " ("
                + lead.extra() + lead.detail().map(text -> ", most in " + text).orElse("") + ")." + scaled;
    }

    /** The largest contributions, without those under 1% of the first. */
    public List<Contribution> largest(int most) {
        return contributions.stream()
                .limit(most)
                .filter(part -> Math.abs(part.extraSeconds())
                        >= 0.01 * Math.abs(contributions.getFirst().extraSeconds()))
                .toList();
    }
}
