package io.ttcensus.agent.source.card;

import io.ttcensus.census.answers.Attention;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalLong;

/**
 * The health of a card's PCIe link.
 *
 * @param answers whether the card is still on the bus, where that can be told
 * @param greatest the card's maximum width and speed
 * @param expected that maximum, limited by its upstream port
 * @param portErrors of the link's other end, where a bad link's errors may be counted instead
 */
public record PcieHealth(
        Optional<Boolean> answers,
        PcieLink current,
        PcieLink greatest,
        PcieLink expected,
        PcieErrors errors,
        PcieErrors portErrors) {
    static final PcieHealth UNKNOWN = withoutLink(PcieErrors.UNKNOWN, PcieErrors.UNKNOWN);

    private static final List<String> GALAXY_SUBSYSTEMS = List.of("0x0035", "0x0047");
    /** 28 of a Galaxy's 32 chips are wired with one lane, and only its later boards carry PCIe 5.0. */
    private static final PcieLink GALAXY_MINIMUM = new PcieLink(OptionalLong.of(1), OptionalDouble.of(16e9));

    /** Reads the card's configuration space, so it may block while the card is being reset. */
    public static PcieHealth read(Path function) {
        // The kernel resolves a symbolic link before "..", so this is the parent of the function's real folder.
        Path port = function.resolve("..");
        PcieErrors errors = PcieErrors.read(function);
        PcieErrors portErrors = PcieErrors.read(port);
        // The kernel may suspend a card that nobody uses. Asking for its link would wake it, or read all ones.
        if (Attribute.text(function.resolve("power/runtime_status")).equals(Optional.of("suspended"))) {
            return withoutLink(errors, portErrors);
        }
        OptionalLong lanes = Attribute.number(function.resolve("current_link_width"));
        PcieLink greatest = PcieLink.greatest(function);
        boolean inAGalaxy = Attribute.text(function.resolve("subsystem_device"))
                .filter(GALAXY_SUBSYSTEMS::contains)
                .isPresent();
        return new PcieHealth(
                lanes.isPresent() ? Optional.of(lanes.getAsLong() != PcieLink.LANES_OFF_THE_BUS) : Optional.empty(),
                PcieLink.of(lanes, PcieLink.currentSpeed(function)),
                greatest,
                greatest.limitedBy(PcieLink.greatest(port)).limitedBy(inAGalaxy ? GALAXY_MINIMUM : PcieLink.UNKNOWN),
                errors,
                portErrors);
    }

    Optional<Attention> fault(String address) {
        if (!answers.orElse(true)) {
            return Optional.of(Attention.ofCard(
                    Attention.Kind.CARD_DOWN,
                    "The card at %s has left the PCIe bus: reset it, or power-cycle the host.".formatted(address)));
        }
        return Optional.of(current)
                .filter(link -> link.isNarrowerThan(expected))
                .map(link -> Attention.ofCard(
                        Attention.Kind.CARD_TROUBLE,
                        "The card at %s has %s of its %s PCIe lanes: check its slot."
                                .formatted(
                                        address,
                                        link.lanes().orElseThrow(),
                                        expected.lanes().orElseThrow())));
    }

    private static PcieHealth withoutLink(PcieErrors errors, PcieErrors portErrors) {
        return new PcieHealth(
                Optional.empty(), PcieLink.UNKNOWN, PcieLink.UNKNOWN, PcieLink.UNKNOWN, errors, portErrors);
    }
}
