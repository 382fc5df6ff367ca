package io.ttcensus.agent.report;

import io.ttcensus.census.analysis.Activity;
import io.ttcensus.census.analysis.Answers;
import io.ttcensus.census.analysis.Group;
import io.ttcensus.census.analysis.SplitKey;
import io.ttcensus.census.model.Census;
import io.ttcensus.census.model.Tally;
import io.ttcensus.census.model.Workload;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * A census whose workloads have distinct names, and where it came from. Every output is a function of one.
 *
 * @param activities by workload, as an agent saw them
 */
public record Report(Census census, Origin origin, Optional<Splitting> splitting, Map<String, Activity> activities) {
    /** A profile's rows taken apart by further columns. {@code tallies} goes by workload. */
    public record Splitting(List<String> columns, Map<String, Map<SplitKey, Tally>> tallies) {
        public List<Group> groupsOf(Workload workload) {
            return Group.bySplit(tallies.getOrDefault(workload.name(), Map.of()));
        }
    }

    public Report(Census census, Origin origin) {
        this(census, origin, Optional.empty(), Map.of());
    }

    /** Each call works them out afresh. */
    public List<Answers> answers() {
        return census.workloads().stream().map(Answers::of).toList();
    }

    public List<String> offCardNotes() {
        return origin.offCard().sentences(census);
    }
}
