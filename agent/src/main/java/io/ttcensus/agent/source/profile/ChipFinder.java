package io.ttcensus.agent.source.profile;

import io.ttcensus.census.model.Board;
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
    /** An op must last this long for its whole cycles and nanoseconds to give the clock within 0.1%. */
    private static final double MIN_NANOS = 1_000;

    private static final double CLOCK_TOLERANCE = 0.02;
    private static final double SLOWEST_GIGAHERTZ = 0.2;
    private static final double FASTEST_GIGAHERTZ = 3;

    private final Cells cells;
    private final Numbers numbers;
    private final List<Double> clocks = new ArrayList<>();
    private String name = "";
    private boolean mixed;
    private double available;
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
        available = Math.max(available, numbers.optional(Column.CHIP_CORES).orElse(0));
        if (clocks.size() < CLOCK_SAMPLES) {
            double nanos = numbers.optional(Column.FIRMWARE_DURATION).orElse(0);
            double cycles = numbers.optional(Column.END_CYCLE).orElse(Double.NaN)
                    - numbers.optional(Column.START_CYCLE).orElse(Double.NaN);
            if (nanos >= MIN_NANOS && !Double.isNaN(cycles)) {
                clocks.add(cycles / nanos);
            }
        }
    }

    /** Where the file names no architecture, the clock identifies it. The clock is given only if it is not the default. */
    Hardware hardware() {
        Optional<Double> clock = clocks.stream()
                .sorted()
                .skip(clocks.size() / 2)
                .findFirst()
                .filter(gigahertz -> gigahertz > SLOWEST_GIGAHERTZ && gigahertz < FASTEST_GIGAHERTZ);
        Predicate<Board> hasThatClock = usual -> clock.filter(
                        gigahertz -> Math.abs(gigahertz / usual.architecture.clockGigahertz - 1) < CLOCK_TOLERANCE)
                .isPresent();
        Optional<Board> architecture = name.isEmpty()
                ? Arrays.stream(Board.values()).filter(hasThatClock).findFirst()
                : Board.named(name).filter(_ -> !mixed);
        int cores = available > 0 ? (int) available : mostUsed;
        return new Hardware(
                architecture,
                clock.filter(_ -> architecture.filter(hasThatClock).isEmpty()).stream()
                        .mapToDouble(gigahertz -> Math.rint(gigahertz * 100) / 100)
                        .findFirst(),
                OptionalDouble.empty(),
                cores > 0 ? OptionalInt.of(cores) : OptionalInt.empty());
    }
}
