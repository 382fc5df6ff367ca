package io.ttcensus.agent.export;

import io.ttcensus.agent.source.card.Holder;
import io.ttcensus.agent.source.ledger.LiveWork;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** The series that join the cards to the census. */
public final class HostSeries {
    private HostSeries() {}

    public static List<Series> of(List<Holder> holders, List<LiveWork.Running> running) {
        Set<Series> series = new LinkedHashSet<>();
        SeriesWriter out = SeriesWriter.to(series::add);
        String help = "A workload, pod or container that holds the card. A label is empty where it is not known.";
        for (Holder holder : holders) {
            List<String> workloads = running.stream()
                    .filter(each -> holder.self().equals(Optional.of(each.process())))
                    .map(LiveWork.Running::workload)
                    .toList();
            boolean contained =
                    !holder.podUid().isEmpty() || !holder.containerId().isEmpty();
            for (String workload : workloads.isEmpty() && contained ? List.of("") : workloads) {
                out.with("card", holder.card())
                        .with("workload", workload)
                        .with("pod_uid", holder.podUid())
                        .with("container_id", holder.containerId())
                        .gauge("card_workload_info", 1, help);
            }
        }
        return List.copyOf(series);
    }
}
