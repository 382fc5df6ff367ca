package io.ttcensus.agent.cli.doctor;

import io.ttcensus.agent.source.card.DriverRelease;
import java.util.Optional;

/** Whether tt-kmd is loaded, and new enough. */
record DriverCheck(HostFiles host) {
    private Optional<String> version() {
        return host.text("sys/module/tenstorrent/version")
                .filter(text -> text.matches("\\d{1,6}(\\.\\d{1,6}){1,2}(-\\w[\\w.]*)?"));
    }

    /** Older drivers can crash the kernel when a card's memory is read during a reset. */
    boolean sensorsAreSafe() {
        return new DriverRelease(version().orElse("")).locksReadsAgainstResets();
    }

    boolean isLoaded() {
        return host.has("sys/module/tenstorrent") || host.has(CardCheck.CLASS_FOLDER);
    }

    Finding examine() {
        if (!isLoaded()) {
            return Finding.warning(
                    "tt-kmd is not loaded, so no card's sensors can be read. The census and the PCIe series work without it",
                    "none while a user-space driver runs a card, since loading tt-kmd asks the firmware for low power;"
                            + " otherwise, on a host with cards, install tt-kmd and run \"modprobe tenstorrent\"");
        }
        String name = "tt-kmd " + version().orElse("of unknown version");
        return sensorsAreSafe()
                ? Finding.ok(name + " is loaded")
                : Finding.warning(
                        name + " may crash the kernel if a card is read during a reset, so sensors are off by default",
                        "update tt-kmd to 2.9.0 or later, or accept the risk with \"serve --old-driver-sensors\"");
    }
}
