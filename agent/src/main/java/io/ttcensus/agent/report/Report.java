package io.ttcensus.agent.report;

import io.ttcensus.agent.io.BadInputException;
import io.ttcensus.census.answers.Answers;
import io.ttcensus.census.answers.Estimate;
import io.ttcensus.census.fit.Group;
import io.ttcensus.census.fit.SplitKey;
import io.ttcensus.census.model.Census;
import io.ttcensus.census.model.Clock;
import io.ttcensus.census.model.Losses;
import io.ttcensus.census.model.Tally;
import io.ttcensus.census.model.Totals;
import io.ttcensus.census.model.Workload;
import io.ttcensus.census.model.text.Units;
import io.ttcensus.census.steps.Activity;
import io.ttcensus.census.steps.Hang;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * A census whose workloads have distinct names, and where it came from. Every output is a function of one.
 *
 * @param activities by workload, as an agent saw them
 * @param ladders by workload, where the census is the sum of a ladder's runs
 * @param answering gives a workload's answers, which an agent may have worked out already
 */
public record Report(
        Census census,
        Origin origin,
        Optional<Splitting> splitting,
        Map<String, Activity> activities,
        Map<String, LadderJson> ladders,
        List<ShrunkJson> shrunk,
        Function<Workload, Answers> answering) {
    /** A profile's rows taken apart by further columns. {@code tallies} goes by workload. */
    public record Splitting(List<String> columns, Map<String, Map<SplitKey, Tally>> tallies) {
        public List<Group> groupsOf(Workload workload) {
            return Group.bySplit(tallies.getOrDefault(workload.name(), Map.of()));
        }
    }

    public Report(Census census, Origin origin, Optional<Splitting> splitting, Map<String, Activity> activities) {
        this(census, origin, splitting, activities, Map.of(), List.of(), Answers::of);
    }

    public Report(Census census, Origin origin) {
        this(census, origin, Optional.empty(), Map.of());
    }

    /** Decode comes before its prefill and its other ops. Each is worked out when it is taken from the list. */
    public List<Answers> answers() {
        return Lazily.map(
                census.workloads().stream()
                        .sorted(Comparator.comparing(workload -> workload.id().role()))
                        .toList(),
                answering);
    }

    /** Whether nothing at all was counted: no op, no step and no lost sample. */
    public boolean isEmpty() {
        return census.workloads().stream()
                .allMatch(workload -> workload.tallies().isEmpty()
                        && workload.steps().steps() == 0
                        && workload.losses().equals(Losses.NONE));
    }

    public Report with(Census other) {
        return new Report(other, origin, splitting, activities, ladders, shrunk, answering);
    }

    public Report answeredBy(Function<Workload, Answers> other) {
        return new Report(census, origin, splitting, activities, ladders, shrunk, other);
    }

    /** With the {@link Totals} of an agent's ended workloads. One that had slow steps is still a workload, with those alone. */
    public Report withShrunk(List<Workload> totals) {
        if (totals.isEmpty()) {
            return this;
        }
        Stream<Workload> stalled = totals.stream()
                .filter(each -> !each.log().records().isEmpty())
                .map(Totals::slowStepsOf)
                .map(each -> census.workload(each.name()).isPresent()
                        ? each.with(each.id().qualifiedAsEarlier())
                        : each);
        String warning =
                "the agent has only the totals and the slow steps of " + Units.count(totals.size(), "ended workload")
                        + ", which are under \"shrunk\" in the JSON: \"ttcensus history\" lists their whole reports, and a higher --max-series shows more of them here";
        return new Report(
                new Census(Stream.concat(census.workloads().stream(), stalled).toList()).withDistinctNames(),
                origin.warning(List.of(warning)),
                splitting,
                activities,
                ladders,
                Lazily.map(totals, ShrunkJson::of),
                answering);
    }

    public Optional<Activity> activityOf(Workload workload) {
        return Optional.ofNullable(activities.get(workload.name()));
    }

    /** By workload. A hang cuts all of a run short, so there it counts even if its workload was not chosen. */
    public SortedMap<String, Hang> hangs() {
        SortedMap<String, Hang> hangs = new TreeMap<>();
        activities.forEach((name, activity) -> activity.hang()
                .filter(_ -> origin.kind() == Origin.Kind.RUN
                        || census.workload(name).isPresent())
                .ifPresent(hang -> hangs.put(name, hang)));
        return hangs;
    }

    /** Whether its program failed, or was ended while it hung. */
    public boolean isOfFailedRun() {
        return origin.hasFailed() || (origin.kind() == Origin.Kind.RUN && !hangs().isEmpty());
    }

    public LadderJson ladderOf(Workload workload) {
        return ladders.getOrDefault(workload.name(), LadderJson.NONE);
    }

    public List<String> offCardNotes() {
        return origin.offCard().sentences(census);
    }

    public Optional<String> hostOpsWarning() {
        return origin.offCard().warning(census);
    }

    /** Gives untimed ops the times of similar ops in {@code profile}. */
    public Report withTimesOf(Report profile) {
        String name = profile.origin.name();
        List<Workload> timed = profile.census.workloads().stream()
                .filter(workload -> workload.clock() != Clock.HOST)
                .toList();
        Census filled = census.map(workload -> Estimate.withTimesFrom(workload, timed, name));
        if (filled.equals(census)) {
            throw new BadInputException(
                    census.workloads().stream()
                                    .allMatch(workload -> workload.total().untimedOps() == 0)
                            ? "--times-from has nothing to do, since no op is untimed: leave it out"
                            : name
                                    + " has the card's time for none of the untimed ops: pass a profile of the same model, batch size and mesh");
        }
        return with(filled);
    }
}
