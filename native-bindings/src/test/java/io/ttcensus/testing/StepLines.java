package io.ttcensus.testing;

import java.util.HashMap;
import java.util.Map;

/** Lines for {@link Script} that make steps of stated times, which take no real time. */
public final class StepLines {
    private StepLines() {}

    /** Each op is "CHIP FAMILY MILLIS", perhaps with its re-arms. On each chip they follow each other without a gap. */
    public static String ops(String... ops) {
        Map<String, Double> ends = new HashMap<>();
        StringBuilder lines = new StringBuilder();
        for (String op : ops) {
            String[] words = op.strip().split(" ");
            double millis = Double.parseDouble(words[2]);
            double start = ends.merge(words[0], millis, Double::sum) - millis;
            lines.append("key %s %s g 8\nat %s %s %s\n"
                    .formatted(words[0], words[1], start / 1e3, millis / 1e3, words.length > 3 ? words[3] : 0));
        }
        return lines.toString();
    }

    public static String step(double millis, String... ops) {
        return ops(ops) + "record-step 1 " + millis / 1e3 + "\n";
    }

    public static String repeat(int count, String lines) {
        return "repeat " + count + " " + lines.lines().count() + "\n" + lines;
    }
}
