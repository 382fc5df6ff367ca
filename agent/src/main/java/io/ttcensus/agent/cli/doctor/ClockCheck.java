package io.ttcensus.agent.cli.doctor;

import java.util.List;

/** Whether the kernel's clock is fine and cheap enough to time a descriptor. */
final class ClockCheck {
    private static final String FOLDER = "sys/devices/system/clocksource/clocksource0/";
    /** Read without a system call, best first. */
    private static final List<String> FAST =
            List.of("tsc", "arch_sys_counter", "kvm-clock", "hyperv_clocksource_tsc_page");

    private ClockCheck() {}

    static Finding examine(HostFiles host) {
        String source = host.text(FOLDER + "current_clocksource").orElse("");
        if (source.isEmpty()) {
            return Finding.warning(
                    "The clock source is not known", "mount /sys, check --root, or run \"ttcensus selftest\"");
        }
        String detail = "The clock source is " + source;
        if (FAST.contains(source)) {
            return Finding.ok(detail);
        }
        List<String> available =
                List.of(host.text(FOLDER + "available_clocksource").orElse("").split("\\s+", -1));
        String remedy = FAST.stream()
                .filter(available::contains)
                .findFirst()
                .map(better -> "write " + better + " to /" + FOLDER + "current_clocksource")
                .orElse("see in the kernel log why no faster source is offered");
        return source.endsWith("jiffies")
                ? Finding.failure(detail + ", which ticks in milliseconds and cannot time a descriptor", remedy)
                : Finding.warning(detail + ", which may take a system call twice for each descriptor", remedy);
    }
}
