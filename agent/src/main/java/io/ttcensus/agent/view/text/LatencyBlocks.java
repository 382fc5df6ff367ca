package io.ttcensus.agent.view.text;

import io.ttcensus.census.compare.LatencyChange;
import io.ttcensus.census.model.text.Units;
import io.ttcensus.census.steps.InterTokenLatency;
import io.ttcensus.census.steps.InterTokenLatency.AtLoad;
import java.util.Comparator;
import java.util.List;

/** Inter-token latency as blocks. */
public final class LatencyBlocks {
    private static final int FEW_GAPS = 5;
    private static final int FEW_LOADS = 6;
    private static final int FEW_COMPARED_LOADS = 3;

    private LatencyBlocks() {}

    static void lead(InterTokenLatency latency, Blocks out) {
        out.paragraph(latency.summary() + " " + latency.phasesSentence());
        out.bullets(
                latency.notable().stream()
                        .map(gap -> Units.moment(gap.at()) + ": " + InterTokenLatency.sentence(gap) + ".")
                        .toList(),
                out.shown(FEW_GAPS),
                "more long gap");
    }

    /** Of the figures by the number of users, it shows those of the largest numbers that both sides had. */
    public static List<Block> changes(List<LatencyChange> changes) {
        List<Long> users = changes.stream()
                .flatMap(each -> each.users().stream())
                .distinct()
                .sorted(Comparator.reverseOrder())
                .limit(FEW_COMPARED_LOADS)
                .toList();
        Block table = new TableOf<>(changes.stream()
                        .filter(each -> each.users().map(users::contains).orElse(true))
                        .toList())
                .text("figure", LatencyChange::figure)
                .figure("users", each -> each.users().map(Units::count).orElse("any"))
                .figure("base", each -> text(each, each.before()))
                .figure("new", each -> text(each, each.after()))
                .figure("change", each -> each.before() == 0 ? "" : Units.change(each.change()))
                .build();
        return changes.isEmpty()
                ? List.of()
                : List.of(
                        new Block.Paragraph(
                                "Throughput and inter-token latency, which follow the load and are not gated:"),
                        table);
    }

    private static String text(LatencyChange change, double value) {
        return change.isTime() ? Units.time(value) : Units.number(value) + " tokens/s";
    }

    /** Shows the numbers of users that were most common. */
    static void byUsers(InterTokenLatency latency, Blocks out) {
        List<AtLoad> shown = latency.byUsers().stream()
                .sorted(Comparator.comparingLong(AtLoad::count).reversed())
                .limit(out.shown(FEW_LOADS))
                .sorted(Comparator.comparingLong(AtLoad::users))
                .toList();
        if (latency.byUsers().size() > 1) {
            out.heading("Throughput and inter-token latency, by the number of users");
            out.add(new TableOf<>(shown)
                    .figure("users", load -> Units.count(load.users()))
                    .figure("tokens a second", load -> Units.number(load.throughputTokensPerSecond()))
                    .figure("p50", AtLoad::p50Seconds, Units::time)
                    .figure("p99", AtLoad::p99Seconds, Units::time)
                    .figure("deliveries", load -> Units.count(load.count()))
                    .build());
            out.more(latency.byUsers().size() - shown.size(), "rarer number");
        }
    }
}
