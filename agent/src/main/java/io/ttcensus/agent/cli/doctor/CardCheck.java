package io.ttcensus.agent.cli.doctor;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/** Whether each card on the bus has a driver, and answers. It reads sysfs alone. */
record CardCheck(HostFiles host, boolean sensorsAreSafe, Duration patience) {
    static final Duration PATIENCE = Duration.ofSeconds(3);
    static final String CLASS_FOLDER = "sys/class/tenstorrent";
    private static final String PREFIX = "tenstorrent!";
    private static final String BUS_FOLDER = "sys/bus/pci/devices";
    private static final String VENDOR = "0x1e52";
    private static final String LANES_OFF_THE_BUS = "63";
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

    List<Finding> examine() {
        List<Finding> findings = new ArrayList<>();
        numbers().stream().map(this::startExamining).toList().forEach(pending -> findings.add(pending.join()));
        for (String address : host.names(BUS_FOLDER)) {
            String device = BUS_FOLDER + "/" + address;
            if (host.text(device + "/vendor").orElse("").equals(VENDOR) && !host.has(device + "/tenstorrent")) {
                findings.add(unbound(address, host.has(device + "/driver")));
            }
        }
        return findings.isEmpty()
                ? List.of(Finding.warning(
                        "No card was found. The census, profiles and the demo need none",
                        "if the host has one, look for it with \"lspci -d 1e52:\", and check --root"))
                : findings;
    }

    private static Finding unbound(String address, boolean hasOtherDriver) {
        return hasOtherDriver
                ? Finding.warning(
                        "The card at " + address + " has another driver, as when it is passed to a virtual machine",
                        "run the agent where tt-kmd has the card")
                : Finding.failure(
                        "The card at " + address + " has no driver",
                        "install tt-kmd and run \"modprobe tenstorrent\"; if it is loaded, see the kernel log");
    }

    /** A read can block in the kernel during a reset, where nothing interrupts it. */
    private CompletableFuture<Finding> startExamining(int number) {
        return CompletableFuture.supplyAsync(
                        () -> examine(number),
                        read -> Thread.ofPlatform().daemon().start(read))
                .completeOnTimeout(
                        Finding.warning("Card " + number + " has not finished a read, as in a slow reset", SEE_LOG),
                        patience.toMillis(),
                        TimeUnit.MILLISECONDS);
    }

    private Finding examine(int number) {
        String card = "Card " + number;
        String folder = CLASS_FOLDER + "/" + PREFIX + number + "/";
        String lanes = host.text(folder + "device/current_link_width").orElse("");
        if (lanes.equals(LANES_OFF_THE_BUS)) {
            return dead(card);
        }
        if (sensorsAreSafe) {
            if (!host.has(folder + "tt_aiclk")) {
                return Finding.warning(
                        card + " has no sensors, as when its firmware was down while the driver bound it",
                        "wait two minutes, then reset it and load the driver again");
            }
            Optional<String> clock = host.text(folder + "tt_aiclk");
            if (clock.isEmpty()) {
                return Finding.warning(card + " refuses reads, as it does during a reset", SEE_LOG);
            }
            if (clock.get().equals(ALL_ONES)) {
                return dead(card);
            }
            card += host.text(folder + "tt_card_type")
                    .map(type -> " (" + type + ")")
                    .orElse("");
        }
        String mostLanes = host.text(folder + "device/max_link_width").orElse(lanes);
        if (!lanes.isEmpty() && !lanes.equals(mostLanes)) {
            return Finding.warning(
                    card + " uses " + lanes + " of its " + mostLanes + " PCIe lanes, which slows transfers",
                    "unless the host is wired so, reseat it or move it to a wider slot");
        }
        return Finding.ok(card + (sensorsAreSafe ? " answers" : " is bound; its sensors were not read"));
    }

    private static Finding dead(String card) {
        return Finding.failure(
                card + " reads all ones, as one that has left the PCIe bus does", "reset it, or power-cycle the host");
    }
}
