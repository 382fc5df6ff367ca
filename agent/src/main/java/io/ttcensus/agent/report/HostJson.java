package io.ttcensus.agent.report;

import io.ttcensus.agent.io.JsonObject;
import io.ttcensus.census.answers.Answers;
import io.ttcensus.census.answers.Attention;
import io.ttcensus.census.answers.Notices;
import io.ttcensus.census.model.StepId;
import io.ttcensus.census.model.Workload;
import io.ttcensus.census.steps.Activity;
import io.ttcensus.census.steps.InterTokenLatency;
import io.ttcensus.census.steps.Pace;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.stream.Stream;

/** An agent's host in brief: what needs attention, the cards, and a line for each workload. It has no rows, so it stays small. */
public final class HostJson {
    private HostJson() {}

    /** {@code shrunk} are the totals of the ended workloads that {@code all} has no rows for. */
    public static JsonObject of(Report all, List<Workload> shrunk, Stream<Answers> recent, List<Attention> links) {
        Origin.Machine machine = all.origin().machine().orElseThrow();
        List<Attention> attention = Attention.onHost(
                Stream.concat(all.census().workloads().stream(), shrunk.stream())
                        .toList(),
                recent,
                all.activities(),
                machine.health(),
                links,
                machine.at());
        Comparator<Workload> activeAndNewest = Comparator.comparing((Workload each) -> all.activityOf(each)
                        .map(now -> now.state() == Activity.State.IDLE)
                        .orElse(false))
                .thenComparing(each -> each.settings().started(), Comparator.reverseOrder())
                .thenComparing(each -> each.id().role());
        return new JsonObject()
                .with("formatVersion", 1)
                .with("source", ReportJson.Source.of(all))
                .with(
                        "attention",
                        Lazily.map(
                                attention,
                                each -> item(each)
                                        .with("workload", each.workload())
                                        .with("recent", each.kind().isCondition())))
                .with("cards", Lazily.map(machine.health(), ReportJson.Card::of))
                .with(
                        "workloads",
                        all.census().workloads().stream()
                                .sorted(activeAndNewest)
                                .map(each -> line(each, all.activityOf(each)))
                                .toList())
                .with("shrunkWorkloads", shrunk.size());
    }

    static JsonObject item(Attention item) {
        return new JsonObject()
                .with("kind", item.kind())
                .with("severity", item.kind().severity)
                .with("title", item.kind().title)
                .with("sentence", item.sentence())
                .with("step", item.step().map(StepId::code));
    }

    private static JsonObject line(Workload workload, Optional<Activity> now) {
        Optional<InterTokenLatency> latency =
                InterTokenLatency.of(workload.steps().latency());
        return new JsonObject()
                .with("name", workload.name())
                .with("build", workload.settings().build())
                .with("simulation", Notices.simulation(workload))
                .with("now", now)
                .with("steps", workload.steps().steps())
                .with("slowSteps", workload.log().slowCount())
                .with("stepP50Seconds", new Pace(workload.steps()).stepSeconds(50))
                .with(
                        "latencyP99Seconds",
                        latency.map(known -> known.seconds(99)).orElse(OptionalDouble.empty()))
                .with("lastStep", workload.lastEvent());
    }
}
