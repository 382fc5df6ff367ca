package io.ttcensus.agent.export;

import io.ttcensus.agent.source.card.CardState;
import io.ttcensus.agent.source.card.Holder;
import io.ttcensus.agent.source.ledger.LiveWork;
import io.ttcensus.census.model.Placement;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The series that join the cards to the census. */
public final class HostSeries {
    private HostSeries() {}

    public static List<Series> of(List<Holder> holders, List<CardState> cards, List<LiveWork.Running> running) {
        Set<Series> series = new LinkedHashSet<>();
        SeriesWriter out = SeriesWriter.to(series::add);
        String help = "A workload, pod or container that holds the card. A label is empty where it is not known.";
        for (Holder holder :
                Stream.concat(holders.stream(), unseen(holders, cards, running)).toList()) {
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

    static void addDevices(Placement placement, SeriesWriter workload) {
        placement
                .cards()
                .forEach((device, card) -> workload.with("device", device)
                        .with("pci_address", card.pciAddress())
                        .gauge("device_info", 1, "The card that a chip is on, where that is certain."));
    }

    /** The processes that state their cards, and that the driver does not show to this agent, as in another pid namespace. */
    private static Stream<Holder> unseen(List<Holder> holders, List<CardState> cards, List<LiveWork.Running> running) {
        Set<Integer> withHolder = holders.stream().map(Holder::card).collect(Collectors.toSet());
        Map<String, Integer> numbers = new HashMap<>();
        cards.stream()
                .filter(card -> !withHolder.contains(card.number()))
                .filter(card ->
                        card.reading().holders().map(open -> open.handles() > 0).orElse(true))
                .forEach(card -> numbers.put(card.pciAddress(), card.number()));
        return running.stream()
                .flatMap(each -> each.placement().cards().values().stream()
                        .flatMap(card -> Optional.ofNullable(numbers.get(card.pciAddress())).stream())
                        .map(number -> new Holder(number, Optional.of(each.process()), "", "")));
    }
}
