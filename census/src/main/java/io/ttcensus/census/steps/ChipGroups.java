package io.ttcensus.census.steps;

import io.ttcensus.census.model.text.Units;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;

/** The chips in two groups, the slower and the rest, divided at the widest gap between their times. */
record ChipGroups(List<Chips.Chip> longer, List<Chips.Chip> rest) {
    /** There must be at least two chips. */
    static ChipGroups of(List<Chips.Chip> chips) {
        List<Chips.Chip> sorted =
                chips.stream().sorted(Comparator.comparing(Chips.Chip::time)).toList();
        int first = IntStream.range(1, sorted.size())
                .boxed()
                .max(Comparator.comparing(
                        i -> sorted.get(i).time().minus(sorted.get(i - 1).time())))
                .orElseThrow();
        return new ChipGroups(sorted.subList(first, sorted.size()), sorted.subList(0, first));
    }

    /** "Chips 4 to 7 take 41% longer than chips 0 to 3: 11.64 ms against 8.232 ms, for one chip on average." */
    String sentence(Pace pace) {
        double more = meanSeconds(longer);
        double less = meanSeconds(rest);
        String margin = less > 0 ? Units.count(Math.round(100 * (more / less - 1))) + "% " : "";
        boolean several = longer.size() + rest.size() > 2;
        return "C" + names(longer).substring(1) + (longer.size() > 1 ? " take " : " takes ") + margin + "longer than "
                + names(rest)
                + (several
                        ? ": " + pace.cost(more).text() + " against "
                                + pace.cost(less).text() + (pace.hasTokens() ? " a token" : "")
                                + ", for one chip on average."
                        : ".");
    }

    private static double meanSeconds(List<Chips.Chip> chips) {
        return chips.stream()
                .mapToDouble(chip -> chip.time().seconds())
                .average()
                .orElseThrow();
    }

    /** "chips 0, 2 and 4 to 7". */
    private static String names(List<Chips.Chip> chips) {
        long[] numbers = chips.stream().mapToLong(Chips.Chip::device).sorted().toArray();
        List<String> parts = new ArrayList<>();
        int from = 0;
        while (from < numbers.length) {
            int to = from;
            while (to + 1 < numbers.length && numbers[to + 1] == numbers[to] + 1) {
                to++;
            }
            boolean isRange = to - from >= 2;
            parts.add(numbers[from] + (isRange ? " to " + numbers[to] : ""));
            from = (isRange ? to : from) + 1;
        }
        String last = parts.removeLast();
        return (numbers.length > 1 ? "chips " : "chip ")
                + (parts.isEmpty() ? "" : String.join(", ", parts) + " and ")
                + last;
    }
}
