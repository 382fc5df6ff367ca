package io.ttcensus.agent.cli.doctor;

import io.ttcensus.agent.source.card.PciCard;
import io.ttcensus.agent.source.card.PcieHealth;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/** Whether each card answers and has a healthy link, whichever driver has it. It reads sysfs alone. */
record CardCheck(HostFiles host, DriverCheck driver, Duration readTimeout) {
    static final Duration READ_TIMEOUT = Duration.ofSeconds(3);
    static final String CLASS_FOLDER = "sys/class/tenstorrent";
    private static final String PREFIX = "tenstorrent!";
    private static final String ALL_ONES = "4294967295";
    private static final String SEE_LOG = "try again in two minutes; if this lasts, see the kernel log";

    /** The cards that the driver has bound. */
    List<Integer> numbers() {
        return host.names(CLASS_FOLDER).stream()
                .filter(name -> name.matches(PREFIX + "\\d{1,9}"))
                .map(name -> Integer.valueOf(name.substring(PREFIX.length())))
                .sorted()
                .toList();
    }

    List<Finding> examine(List<PciCard> onBus) {
        List<CompletableFuture<List<Finding>>> pending = new ArrayList<>();
        for (int number : numbers()) {
            String name = "Card " + number;
            String folder = CLASS_FOLDER + "/" + PREFIX + number + "/";
            Path function = host.path(folder + "device");
            Optional<PciCard> card =
                    onBus.stream().filter(each -> isAt(each, function)).findAny();
            pending.add(start(name, () -> examine(name, function, card, () -> examineSensors(name, folder))));
        }
        for (PciCard card : onBus) {
            String name = "The card at " + card.address();
            if (!card.hasTtKmd()) {
                pending.add(start(
                        name, () -> examine(name, folderOf(card), Optional.of(card), () -> examineDriver(name, card))));
            }
        }
        return pending.isEmpty()
                ? List.of(Finding.warning(
                        "No card was found. The census, profiles and the demo need none",
                        "if the host has one, look for it with \"lspci -d 1e52:\", and check --root"))
                : pending.stream().flatMap(each -> each.join().stream()).toList();
    }

    private Path folderOf(PciCard card) {
        return PciCard.busFolder(host.root()).resolve(card.address());
    }

    private boolean isAt(PciCard card, Path function) {
        try {
            return Files.isSameFile(folderOf(card), function);
        } catch (IOException e) {
            return false;
        }
    }

    /** A read can block in the kernel during a reset, where nothing interrupts it. */
    private CompletableFuture<List<Finding>> start(String name, Supplier<List<Finding>> examination) {
        return CompletableFuture.supplyAsync(
                        examination, read -> Thread.ofPlatform().daemon().start(read))
                .completeOnTimeout(
                        List.of(Finding.warning(name + " has not finished a read, as in a slow reset", SEE_LOG)),
                        readTimeout.toMillis(),
                        TimeUnit.MILLISECONDS);
    }

    /** A card's problems, or one finding that describes it if it has none. */
    private static List<Finding> examine(
            String name, Path function, Optional<PciCard> card, Supplier<Finding> whileOnTheBus) {
        PcieHealth health = PcieHealth.read(function);
        Finding state = health.answers().orElse(true) ? whileOnTheBus.get() : dead(name);
        List<Finding> findings = new ArrayList<>(PcieCheck.warnings(name, health));
        if (state.status() != Finding.Status.OK) {
            findings.addFirst(state);
        } else if (findings.isEmpty()) {
            List<String> facts = new ArrayList<>(PcieCheck.facts(health));
            card.ifPresent(known -> {
                known.numaNode().ifPresent(node -> facts.add("NUMA node " + node));
                if (!known.iommuMode().isEmpty()) {
                    facts.add("IOMMU mode " + known.iommuMode());
                }
            });
            findings.add(Finding.ok(state.detail() + (facts.isEmpty() ? "" : ": " + String.join("; ", facts))));
        }
        return findings;
    }

    /** Nothing shows whether a user-space driver has a card. Where tt-kmd is not loaded, {@link DriverCheck} warns once. */
    private Finding examineDriver(String name, PciCard card) {
        if (!card.driver().isEmpty()) {
            return Finding.ok(
                    name + " has the driver " + card.driver() + ", as for a virtual machine or a user-space driver");
        }
        return driver.isLoaded()
                ? Finding.warning(
                        name + " is not bound to tt-kmd, so its sensors cannot be read",
                        "none if a user-space driver runs it; otherwise see the kernel log for why tt-kmd did not bind it")
                : Finding.ok(name + " has no kernel driver, as under a user-space driver");
    }

    private Finding examineSensors(String name, String folder) {
        if (!driver.sensorsAreSafe()) {
            return Finding.ok(name + " is bound, and its sensors were not read");
        }
        if (!host.has(folder + "tt_aiclk")) {
            return Finding.warning(
                    name + " has no sensors, as when its firmware was down while the driver bound it",
                    "wait two minutes, then reset it and load the driver again");
        }
        Optional<String> clock = host.text(folder + "tt_aiclk");
        if (clock.isEmpty()) {
            return Finding.warning(name + " refuses reads, as it does during a reset", SEE_LOG);
        }
        if (clock.get().equals(ALL_ONES)) {
            return dead(name);
        }
        return Finding.ok(name
                + host.text(folder + "tt_card_type")
                        .map(type -> " (" + type + ")")
                        .orElse("") + " answers");
    }

    private static Finding dead(String name) {
        return Finding.failure(
                name + " reads all ones, as one that has left the PCIe bus does", "reset it, or power-cycle the host");
    }
}
