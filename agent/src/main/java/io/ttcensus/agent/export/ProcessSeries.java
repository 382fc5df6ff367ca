package io.ttcensus.agent.export;

import io.ttcensus.agent.source.ledger.Snapshot;
import java.util.List;
import java.util.function.Consumer;

/** A workload's counters outlive its processes. These series tell one that ended from one that stands still. */
final class ProcessSeries {
    private static final Metric PROCESSES = Metric.gauge(
            "workload_processes",
            "Running processes that have used the workload's name, by whether they have made a step under it.",
            "workload",
            "stepped");

    private ProcessSeries() {}

    static void add(String workload, List<Snapshot.Running> running, Consumer<Series> out) {
        for (boolean stepped : List.of(false, true)) {
            long count = running.stream()
                    .filter(each -> each.workload().equals(workload) && each.stepped() == stepped)
                    .count();
            out.accept(PROCESSES.of((double) count, workload, Boolean.toString(stepped)));
        }
    }
}
