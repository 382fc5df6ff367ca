package io.ttcensus.bench;

import io.ttcensus.census.limits.MatmulModel;
import io.ttcensus.census.model.text.Units;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** How well predictions agree with measured times. */
final class Scores {
    private static final double LARGE_SAVING = 0.15;

    private Scores() {}

    record Prediction(Evidence row, double seconds) {
        double error() {
            return Math.abs(seconds / row.seconds() - 1);
        }

        boolean isOfDecode() {
            return row.op().rows() == 1;
        }
    }

    /** The predicted and the measured share of time that is saved by going from one row to another. */
    record Promise(double promised, double saved) {}

    static double error(List<Prediction> rows, double quantile) {
        double[] errors = rows.stream().mapToDouble(Prediction::error).sorted().toArray();
        return errors[(int) Math.ceil(quantile * errors.length) - 1];
    }

    /** Among one source's rows of one shape: each large saving that is predicted from a stated config that the model explains. */
    static List<Promise> promises(List<Prediction> rows) {
        return rows.stream()
                .filter(each -> each.row.config().isStated())
                .collect(Collectors.groupingBy(each -> each.row.source() + each.row.group()))
                .values()
                .stream()
                .flatMap(group -> group.stream()
                        .filter(before -> MatmulModel.explains(before.seconds, before.row.seconds()))
                        .flatMap(before -> group.stream()
                                .map(after -> new Promise(
                                        1 - after.seconds / before.seconds,
                                        1 - after.row.seconds() / before.row.seconds()))))
                .filter(promise -> promise.promised >= LARGE_SAVING)
                .toList();
    }

    static double slowerShare(List<Promise> promises) {
        return (double) promises.stream().filter(promise -> promise.saved < 0).count() / promises.size();
    }

    static List<String> table(List<Prediction> rows) {
        Map<String, List<Prediction>> groups = new LinkedHashMap<>();
        rows.forEach(each -> groups.computeIfAbsent(each.row.source(), _ -> new ArrayList<>())
                .add(each));
        groups.put(
                "one tile of rows", rows.stream().filter(Prediction::isOfDecode).toList());
        groups.put("more rows", rows.stream().filter(each -> !each.isOfDecode()).toList());
        groups.put("all", rows);
        List<String> lines = new ArrayList<>(List.of("source              rows  median     p90"));
        groups.forEach((name, group) -> lines.add("%-18s %5s %7s %7s"
                .formatted(name, group.size(), Units.percent(error(group, 0.5)), Units.percent(error(group, 0.9)))));
        List<Promise> promises = promises(rows);
        double[] misses = promises.stream()
                .mapToDouble(each -> Math.abs(each.promised - each.saved))
                .sorted()
                .toArray();
        lines.add("Of %s promises of 15%% or more, %s were slower. The median miss is %s of the op's time."
                .formatted(
                        promises.size(),
                        Units.percent(slowerShare(promises)),
                        Units.percent(misses[misses.length / 2])));
        return lines;
    }
}
