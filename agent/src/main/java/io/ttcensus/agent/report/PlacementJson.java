package io.ttcensus.agent.report;

import com.fasterxml.jackson.annotation.JsonInclude;
import io.ttcensus.census.model.Board;
import io.ttcensus.census.model.Card;
import io.ttcensus.census.model.Placement;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** The cards that a workload ran on. A board that this release does not know is ignored. */
record PlacementJson(
        List<Chip> devices,
        @JsonInclude(JsonInclude.Include.NON_EMPTY) List<Long> mixedDevices,
        List<String> boards) {
    record Chip(long device, Card card) {}

    static Optional<PlacementJson> of(Placement placement) {
        return Optional.of(placement)
                .filter(known -> !known.equals(Placement.UNKNOWN))
                .map(known -> new PlacementJson(
                        known.cards().entrySet().stream()
                                .map(each -> new Chip(each.getKey(), each.getValue()))
                                .toList(),
                        known.mixedDevices().stream().sorted().toList(),
                        known.boards().stream().sorted().map(Board::toString).toList()));
    }

    Placement toPlacement() {
        return new Placement(
                devices.stream().collect(Collectors.toMap(Chip::device, Chip::card, (_, later) -> later)),
                Set.copyOf(mixedDevices),
                boards.stream().flatMap(name -> Board.named(name).stream()).collect(Collectors.toSet()));
    }
}
