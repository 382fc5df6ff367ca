package io.ttcensus.agent.source.profile;

import io.ttcensus.agent.io.BadInputException;
import io.ttcensus.census.model.Architecture;
import io.ttcensus.census.model.Hardware;
import io.ttcensus.census.model.OpSpec;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalInt;
import java.util.function.Predicate;

/** Finds out from a profile's lines what kind of chip ran it. */
final class ChipFinder {
    private static final int CLOCK_SAMPLES = 99;
    /** Over this long, whole cycles and nanoseconds give the clock to a thousandth. */
    private static final double LEAST_NANOS = 1_000;

    private static final double SAME_CLOCK = 0.02;
    private static final double SLOWEST_GIGAHERTZ = 0.2;
    private static final double FASTEST_GIGAHERTZ = 3;

    private final Cells cells;
    private final Numbers numbers;
    private final List<Double> clocks = new ArrayList<>();
    private String name = "";
    private boolean mixed;
    private boolean unreadable;
    private long available;
    private int mostUsed;

    ChipFinder(Cells cells, Numbers numbers) {
        this.cells = cells;
        this.numbers = numbers;
    }

    void learnFromLine(OpSpec spec) {
        mostUsed = Math.max(mostUsed, spec.cores().orElse(0));
        String own = cells.get(Column.ARCHITECTURE);
        mixed |= !name.isEmpty() && !own.isEmpty() && !own.equalsIgnoreCase(name);
        name = name.isEmpty() ? own : name;
        try {
            available = cells.isEmpty(Column.CHIP_CORES)
                    ? available
                    : Math.max(available, numbers.whole(Column.CHIP_CORES));
            if (clocks.size() < CLOCK_SAMPLES
                    && !unreadable
                    && !cells.isEmpty(Column.START_CYCLE)
                    && !cells.isEmpty(Column.END_CYCLE)
                    && !cells.isEmpty(Column.FIRMWARE_DURATION)) {
                double nanos = numbers.real(Column.FIRMWARE_DURATION, true);
                if (nanos >= LEAST_NANOS) {
                    clocks.add((numbers.real(Column.END_CYCLE, true) - numbers.real(Column.START_CYCLE, true)) / nanos);
                }
            }
        } catch (BadInputException e) {
            // A spreadsheet rounds counts of cycles. The report gives the figures that were used in their place.
            unreadable = true;
        }
    }

    /** An older file does not name its chip, but its clock tells. A newer one's clock is given where it is not the usual. */
    Hardware hardware() {
        Optional<Double> clock = clocks.stream()
                .sorted()
                .skip(clocks.size() / 2)
                .findFirst()
                .filter(gigahertz -> !unreadable && gigahertz > SLOWEST_GIGAHERTZ && gigahertz < FASTEST_GIGAHERTZ);
        Predicate<Architecture> hasThatClock =
                usual -> clock.filter(gigahertz -> Math.abs(gigahertz / usual.clockGigahertz - 1) < SAME_CLOCK)
                        .isPresent();
        Optional<Architecture> architecture = name.isEmpty()
                ? Arrays.stream(Architecture.values()).filter(hasThatClock).findFirst()
                : Architecture.named(name).filter(_ -> !mixed);
        int cores = (int) Math.min(Integer.MAX_VALUE, available > 0 ? available : mostUsed);
        return new Hardware(
                architecture,
                clock.filter(_ -> architecture.filter(hasThatClock).isEmpty()).stream()
                        .mapToDouble(gigahertz -> Math.rint(gigahertz * 100) / 100)
                        .findFirst(),
                OptionalDouble.empty(),
                cores > 0 ? OptionalInt.of(cores) : OptionalInt.empty());
    }
}
