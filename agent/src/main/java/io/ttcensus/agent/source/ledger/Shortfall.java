package io.ttcensus.agent.source.ledger;

import io.ttcensus.census.model.text.Units;
import java.util.ArrayList;
import java.util.List;

/**
 * What was given up since this boot, and is in no total.
 *
 * @param pruned ended segments that a probe removed before an agent had saved them
 * @param timelines those whose timelines a probe removed
 * @param lost segments that the agent knew, and that vanished before it had read their end
 */
public record Shortfall(long pruned, long timelines, long lost) {
    public static final Shortfall NONE = new Shortfall(0, 0, 0);

    Shortfall plus(Shortfall other) {
        return new Shortfall(pruned + other.pruned, timelines + other.timelines, lost + other.lost);
    }

    public List<String> sentences() {
        String why =
                ", because no agent had saved them and space was short: keep an agent running, or enlarge the file system of the segments";
        List<String> all = new ArrayList<>();
        if (pruned > 0) {
            all.add("the counts of " + Units.count(pruned, "ended program") + " were pruned" + why);
        }
        if (timelines > 0) {
            all.add("the timelines of " + Units.count(timelines, "ended program") + " were pruned" + why);
        }
        if (lost > 0) {
            all.add(
                    Units.count(lost, "segment")
                            + " vanished while no agent was reading, so later counts may be missing: \"ttcensus doctor\" checks for systemd's RemoveIPC");
        }
        return all;
    }
}
