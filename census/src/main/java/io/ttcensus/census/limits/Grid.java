package io.ttcensus.census.limits;

import io.ttcensus.census.model.OpConfig;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A rectangle of cores. */
public record Grid(int x, int y) {
    private static final Pattern TEXT = Pattern.compile("([1-9]\\d?)x([1-9]\\d?)");
    private static final List<Grid> OF_CHIPS = List.of(
            new Grid(5, 4),
            new Grid(8, 7),
            new Grid(8, 8),
            new Grid(7, 10),
            new Grid(8, 9),
            new Grid(11, 10),
            new Grid(12, 10),
            new Grid(13, 10));

    public static Optional<Grid> statedIn(OpConfig config) {
        Matcher sides = TEXT.matcher(config.text(OpConfig.GRID));
        return sides.matches()
                ? Optional.of(new Grid(Integer.parseInt(sides.group(1)), Integer.parseInt(sides.group(2))))
                : Optional.empty();
    }

    /** The whole grid, where the chip's count of cores shows it. */
    public static Optional<Grid> of(ChipLimits chip) {
        return OF_CHIPS.stream().filter(grid -> grid.cores() == chip.cores()).findFirst();
    }

    public int cores() {
        return x * y;
    }

    @Override
    public String toString() {
        return x + "x" + y;
    }
}
