package io.ttcensus.census.model;

import java.util.Collections;
import java.util.HashSet;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;

/**
 * The cards that a workload ran on, as far as that is certain.
 *
 * @param cards by chip, each as it was at the workload's latest step
 * @param mixedDevices the chip numbers that have meant one card in one process, and another card in another
 * @param boards of all its cards, also those that are joined to no chip
 */
public record Placement(Map<Long, Card> cards, Set<Long> mixedDevices, Set<Board> boards) {
    public static final Placement UNKNOWN = new Placement(Map.of(), Set.of(), Set.of());

    /** The fact in which a source states its cards. */
    public static final String FACT = "pci_addresses";

    private static final Pattern STATED =
            Pattern.compile("\\b(\\d{1,10})=(\\p{XDigit}{4,8}:\\p{XDigit}{2}:\\p{XDigit}{2}\\.[0-7])\\b");

    public Placement {
        Map<Long, Card> certain = new TreeMap<>(cards);
        certain.keySet().removeAll(mixedDevices);
        cards = Collections.unmodifiableMap(certain);
        mixedDevices = Set.copyOf(mixedDevices);
        boards = Set.copyOf(boards);
    }

    /** From the value of {@link #FACT}. What is not a device with a whole address is ignored. */
    public static Placement stated(String fact) {
        Map<Long, Card> cards = new TreeMap<>();
        STATED.matcher(fact.toLowerCase(Locale.ROOT))
                .results()
                .forEach(pair -> cards.put(Long.valueOf(pair.group(1)), Card.at(pair.group(2))));
        return new Placement(cards, Set.of(), Set.of());
    }

    public Optional<Card> cardOf(long device) {
        return Optional.ofNullable(cards.get(device));
    }

    /** The board of all its cards, or their architecture's general one where they differ. */
    public Optional<Board> board() {
        return boards.size() == 1
                ? boards.stream().findAny()
                : boards.stream()
                        .map(Board::general)
                        .findAny()
                        .filter(general -> boards.stream().allMatch(each -> each.general() == general));
    }

    /** With the readings of {@code later}. */
    public Placement plus(Placement later) {
        if (equals(UNKNOWN) || later.equals(UNKNOWN)) {
            return equals(UNKNOWN) ? later : this;
        }
        Map<Long, Card> all = new TreeMap<>(cards);
        Set<Long> mixed = new HashSet<>(mixedDevices);
        mixed.addAll(later.mixedDevices);
        later.cards.forEach((device, card) -> {
            Card earlier = all.put(device, card);
            if (earlier != null && !earlier.pciAddress().equals(card.pciAddress())) {
                mixed.add(device);
            }
        });
        Set<Board> allBoards = new HashSet<>(boards);
        allBoards.addAll(later.boards);
        return new Placement(all, mixed, allBoards);
    }
}
