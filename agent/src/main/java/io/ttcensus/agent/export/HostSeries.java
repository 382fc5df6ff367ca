package io.ttcensus.agent.export;

import io.ttcensus.agent.io.Release;
import io.ttcensus.agent.source.card.Holder;
import io.ttcensus.agent.source.ledger.Snapshot;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** The series that join the cards to the census, and the one that says what is running. */
public final class HostSeries {
    private static final Metric BUILD =
            Metric.gauge("build_info", "This release of the agent.", "version", "java_version");
    private static final Metric USER = Metric.gauge(
            "card_workload_info",
            "A workload, pod or container that holds the card. What is not known is empty.",
            "card",
            "workload",
            "pod_uid",
            "container_id");

    private HostSeries() {}

    public static List<Series> of(List<Holder> holders, List<Snapshot.Running> running) {
        Set<Series> series = new LinkedHashSet<>(
                List.of(BUILD.of(1, Release.version(), Runtime.version().toString())));
        for (Holder holder : holders) {
            List<String> workloads = running.stream()
                    .filter(each -> holder.self().equals(Optional.of(each.process())))
                    .map(Snapshot.Running::workload)
                    .toList();
            boolean contained =
                    !holder.podUid().isEmpty() || !holder.containerId().isEmpty();
            for (String workload : workloads.isEmpty() && contained ? List.of("") : workloads) {
                series.add(
                        USER.of(1, Integer.toString(holder.card()), workload, holder.podUid(), holder.containerId()));
            }
        }
        return List.copyOf(series);
    }
}
