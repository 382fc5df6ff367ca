package io.ttcensus.agent.report;

import io.ttcensus.census.answers.Notices;
import io.ttcensus.census.limits.ChipLimits;
import io.ttcensus.census.model.Workload;
import io.ttcensus.census.model.text.Units;
import io.ttcensus.census.steps.Pace;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;

/** Warns where two sides of a comparison were not measured alike. */
final class Conditions {
    private static final double MIN_DIFFERENCE = 0.05;

    private Conditions() {}

    static List<String> ofWorkloads(Comparison.Side base, Workload before, Comparison.Side side, Workload after) {
        Map<String, Function<Pace, OptionalDouble>> figures = new TreeMap<>(Map.of(
                "batch sizes",
                pace -> pace.hasTokens()
                        ? OptionalDouble.of((double) pace.steps().tokens()
                                / (double) pace.steps().steps())
                        : OptionalDouble.empty(),
                "mean contexts",
                Pace::meanContext));
        List<String> warnings = new ArrayList<>();
        figures.forEach((name, figure) -> {
            double was = figure.apply(new Pace(before.steps())).orElse(Double.NaN);
            double is = figure.apply(new Pace(after.steps())).orElse(Double.NaN);
            if (Math.abs(is - was) > MIN_DIFFERENCE * was || (name.startsWith("batch") && Math.abs(is - was) >= 1)) {
                warnings.add("the " + name + " of " + before.name() + " differ: " + Units.number(was) + " in "
                        + base.name() + ", and " + Units.number(is) + " in " + side.name());
            }
        });
        if (before.steps().steps() > 0 != after.steps().steps() > 0) {
            warnings.add("only one side of " + before.name()
                    + " has steps, so its total is the time in ops, and gaps are not compared");
        }
        if (Notices.simulation(before).isPresent() != Notices.simulation(after).isPresent()) {
            warnings.add("one side of " + before.name() + " is a simulation, whose times are made up");
        }
        Optional<String> was = hardware(before);
        Optional<String> is = hardware(after);
        if (was.isPresent() && is.isPresent() && !was.equals(is)) {
            warnings.add("the hardware differs: %s ran on %s, and %s on %s"
                    .formatted(base.name(), was.get(), side.name(), is.get()));
        }
        return warnings;
    }

    /** "2 × Wormhole (1 GHz, 288 GB/s, 64 cores)", where its ops say so. */
    private static Optional<String> hardware(Workload workload) {

        return workload.variants().keySet().stream()
                .flatMap(variant -> variant.opSpec().flatMap(spec -> ChipLimits.of(spec.hardware())).stream())
                .findFirst()
                .map(chip -> workload.chipCount() + " × " + chip.label());
    }

    static List<String> ofSources(Comparison.Side base, Comparison.Side side) {
        List<String> cautions = new ArrayList<>();
        if (side.report().origin().kind() == Origin.Kind.AGENT) {
            cautions.add(
                    side.name()
                            + " is an agent's running total, which blends every build that has run there: prefer \"ttcensus run --output\"");
        }
        Optional<String> before = base.report().origin().machine().map(Conditions::describe);
        Optional<String> after = side.report().origin().machine().map(Conditions::describe);
        if (before.isPresent() && after.isPresent() && !before.equals(after)) {
            cautions.add("the machines differ: " + base.name() + " is from " + before.get() + ", and " + side.name()
                    + " from " + after.get());
        }
        return cautions;
    }

    private static String describe(Origin.Machine machine) {
        String cards = machine.cards().stream()
                .map(card -> card.boardType() + " with firmware " + card.firmware() + " and driver " + card.driver())
                .collect(Collectors.groupingBy(card -> card, TreeMap::new, Collectors.counting()))
                .entrySet()
                .stream()
                .map(kind -> kind.getValue() + " × " + kind.getKey())
                .collect(Collectors.joining(", "));
        return machine.host() + (cards.isEmpty() ? "" : " (" + cards + ")");
    }
}
