package io.ttcensus.agent.report;

import io.ttcensus.census.model.StepId;
import io.ttcensus.census.model.StepLog;
import io.ttcensus.census.model.StepRecord;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Which steps a report gives with their ops: "all", "typical", one step's id, or none for any other word. */
public record Timelines(String choice) {
    public static final Timelines ALL = new Timelines("all");
    public static final Timelines NONE = new Timelines("none");

    /** The log with the chosen steps alone. */
    public StepLog chosenIn(StepLog log) {
        return new StepLog(
                log.slowCounts(), log.records().stream().filter(among(log)).toList(), log.timings(), log.growth());
    }

    /** Choosing a step also includes the typical step that it is compared with. */
    Predicate<StepRecord> among(StepLog log) {
        Optional<StepRecord> chosen = choice.equals("typical")
                ? log.typical()
                : log.records().stream()
                        .filter(step -> step.id().code().equals(choice))
                        .findFirst();
        List<StepId> ids = chosen.stream()
                .flatMap(step -> Stream.concat(Stream.of(step), log.typicalFor(step).stream()))
                .map(StepRecord::id)
                .toList();
        return step -> equals(ALL) || ids.contains(step.id());
    }
}
