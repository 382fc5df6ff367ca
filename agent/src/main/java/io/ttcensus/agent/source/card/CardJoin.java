package io.ttcensus.agent.source.card;

import io.ttcensus.bindings.segment.ProcessId;
import io.ttcensus.bindings.segment.SegmentContents;
import io.ttcensus.census.model.Board;
import io.ttcensus.census.model.Card;
import io.ttcensus.census.model.Census;
import io.ttcensus.census.model.Culprit;
import io.ttcensus.census.model.DeviceKey;
import io.ttcensus.census.model.Placement;
import io.ttcensus.census.model.Workload;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Joins a process's chips to the host's cards, by the addresses that it states or else by the cards that it holds. It
 * remembers the latest polls, so that a step gets the readings of its own time. Any thread may use it.
 */
public final class CardJoin {
    /** An older reading says nothing of a step. */
    private static final Duration MAX_AGE = Duration.ofSeconds(5);

    private final int keptPolls;
    /** The cards at each poll, by address. */
    private final NavigableMap<Instant, Map<String, Card>> polls = new TreeMap<>();

    private final Map<String, Board> boards = new HashMap<>();
    /** When a process was last seen to hold each card, by address. */
    private final Map<ProcessId, Map<String, Instant>> held = new HashMap<>();

    public CardJoin(int keptPolls) {
        this.keptPolls = keptPolls;
    }

    synchronized void observe(List<CardState> states, List<Holder> holders, Instant now) {
        Map<String, Card> cards = new HashMap<>();
        Map<Integer, String> addresses = new HashMap<>();
        for (CardState state : states) {
            cards.put(state.pciAddress(), state.card());
            addresses.put(state.number(), state.pciAddress());
            state.description()
                    .flatMap(known -> known.properties().board())
                    .ifPresent(board -> boards.put(state.pciAddress(), board));
        }
        polls.put(now, cards);
        if (polls.size() > keptPolls) {
            polls.pollFirstEntry();
        }
        for (Holder holder : holders) {
            String address = addresses.get(holder.card());
            if (address != null && holder.self().isPresent()) {
                held.computeIfAbsent(holder.self().get(), _ -> new TreeMap<>()).put(address, now);
            }
        }
        held.values().removeIf(seen -> seen.values().stream().allMatch(polls.firstKey()::isAfter));
    }

    /** {@code earlier} is what this gave for the same segment before, which has the readings that are forgotten by now. */
    public synchronized SegmentContents join(SegmentContents contents, Census earlier, boolean isAlive) {
        List<String> own = held.getOrDefault(contents.writer(), Map.of()).entrySet().stream()
                .filter(seen -> !seen.getValue().isBefore(contents.started()))
                .map(Map.Entry::getKey)
                .toList();
        boolean states = contents.census().workloads().stream()
                .anyMatch(each -> !each.placement().cards().isEmpty());
        Map<Long, Card> derived = states || own.isEmpty() ? Map.of() : derive(contents.census(), own);
        return contents.with(contents.census().map(workload -> {
            Optional<Workload> before = earlier.workload(workload.id());
            Placement last = before.map(Workload::placement).orElse(Placement.UNKNOWN);
            Placement found =
                    states ? workload.placement() : own.isEmpty() ? last : new Placement(derived, Set.of(), Set.of());
            if (found.equals(Placement.UNKNOWN) && own.isEmpty()) {
                return workload;
            }
            Optional<Instant> atWork = workload.steps().steps() > 0
                    ? workload.lastEvent()
                    : Optional.of(Instant.now())
                            .filter(_ -> isAlive
                                    && workload.countedOps()
                                            > before.map(Workload::countedOps).orElse(0L));
            Placement placement = place(found.cards(), own, last, atWork);
            return workload.with(placement)
                    .with(workload.log()
                            .withCulprits((id, culprit) -> culprit.on(before.flatMap(
                                            then -> then.log().culpritOf(id))
                                    .flatMap(Culprit::card)
                                    .filter(card -> card.aiClockHertz().isPresent())
                                    .or(() -> culprit.device()
                                            .flatMap(placement::cardOf)
                                            .map(card -> reading(card, id.at()).orElse(card.withoutReadings()))))));
        }));
    }

    /**
     * A program may mean a node's number by "device", or a place on the bus, or always say 0. So the join is certain only
     * with a single card, or where each card has a chip and both ways of counting agree.
     */
    private Map<Long, Card> derive(Census census, List<String> own) {
        List<Long> devices = census.workloads().stream()
                .flatMap(each -> each.tallies().keySet().stream())
                .map(DeviceKey::device)
                .distinct()
                .sorted()
                .toList();
        List<Card> cards = own.stream().map(address -> latest(Card.at(address))).toList();
        boolean isCertain = devices.size() == cards.size()
                && (cards.size() == 1
                        || IntStream.range(0, cards.size())
                                .allMatch(i -> devices.get(i) == i
                                        && cards.get(i).card().equals(Optional.of(i))));
        return IntStream.range(0, isCertain ? cards.size() : 0)
                .boxed()
                .collect(Collectors.toMap(devices::get, cards::get));
    }

    private Placement place(Map<Long, Card> joined, List<String> own, Placement last, Optional<Instant> atWork) {
        Map<Long, Card> cards = new HashMap<>();
        joined.forEach((device, card) -> cards.put(
                device,
                reading(card, atWork)
                        .or(() -> last.cardOf(device)
                                .filter(then -> then.card().isPresent()
                                        && then.pciAddress().equals(card.pciAddress())))
                        .orElseGet(() -> latest(card))));
        List<String> addresses = joined.isEmpty()
                ? own
                : joined.values().stream().map(Card::pciAddress).toList();
        Set<Board> found = new HashSet<>();
        addresses.forEach(address -> Optional.ofNullable(boards.get(address)).ifPresent(found::add));
        return new Placement(cards, Set.of(), found.isEmpty() ? last.boards() : found);
    }

    private Optional<Card> reading(Card card, Optional<Instant> at) {
        return at.flatMap(time -> Optional.ofNullable(polls.floorEntry(time))
                .filter(poll -> poll.getKey().plus(MAX_AGE).isAfter(time))
                .map(poll -> poll.getValue().get(card.pciAddress())));
    }

    /** With the number that it has now. */
    private Card latest(Card card) {
        return polls.isEmpty()
                ? card
                : polls.lastEntry()
                        .getValue()
                        .getOrDefault(card.pciAddress(), card)
                        .withoutReadings();
    }
}
