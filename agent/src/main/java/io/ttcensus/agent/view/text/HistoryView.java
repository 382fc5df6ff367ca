package io.ttcensus.agent.view.text;

import io.ttcensus.agent.report.HistoryEntry;
import io.ttcensus.agent.report.HistoryJson;
import io.ttcensus.agent.report.Period;
import io.ttcensus.census.model.text.Units;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** A list of the history at {@code url}. */
public record HistoryView(HistoryJson history, String url) implements ResultFormat.Result {
    @Override
    public List<Block> blocks() {
        List<HistoryEntry> entries = history.entries();
        List<Block> blocks = new ArrayList<>();
        if (!entries.isEmpty()) {
            blocks.add(new TableOf<>(entries)
                    .figure("id", entry -> String.valueOf(entry.id()))
                    .text("workload", HistoryEntry::workload)
                    .figure("user", entry -> entry.user().map(String::valueOf).orElse(""))
                    .text("build", entry -> entry.build().orElse(""))
                    .figure("began (UTC)", entry -> Period.label(entry.began()))
                    .figure("lasted", entry -> clock(Duration.between(entry.began(), entry.ended())))
                    .figure("steps", entry -> Units.count(entry.steps()))
                    .figure("tokens", entry -> Units.count(entry.tokens()))
                    .figure("in steps", entry -> entry.seconds().isZero() ? "" : Units.time(entry.seconds()))
                    .figure("slow", entry -> entry.slowSteps() == 0 ? "" : Units.count(entry.slowSteps()))
                    .figure("ended", entry -> entry.endedInStep() ? "in a step" : "")
                    .build());
            blocks.add(new Block.Paragraph("\"ttcensus report\" and \"ttcensus diff\" take an entry's URL: " + url + "/"
                    + entries.getFirst().id()));
        } else if (history.reachesBackTo().isPresent()) {
            blocks.add(new Block.Paragraph("No entry matches."));
        }
        blocks.add(new Block.Paragraph(HistoryJson.reach(history.reachesBackTo()) + " It keeps up to "
                + history.maxAgeSeconds()
                        .map(seconds -> Units.number(seconds / 86_400.0) + " days and ")
                        .orElse("")
                + Units.number((double) history.maxBytes() / 1e6) + " MB."));
        return blocks;
    }

    private static String clock(Duration length) {
        return String.format(
                Locale.ROOT, "%d:%02d:%02d", length.toHours(), length.toMinutesPart(), length.toSecondsPart());
    }

    @Override
    public Object json() {
        return history;
    }
}
