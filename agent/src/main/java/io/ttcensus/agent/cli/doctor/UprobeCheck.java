package io.ttcensus.agent.cli.doctor;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Whether this process could place uprobes, judged without placing one. Only {@code attach} needs them. */
final class UprobeCheck {
    private static final long CAP_SYS_ADMIN = 1L << 21;
    private static final long CAP_PERFMON = 1L << 38;
    private static final Pattern EFFECTIVE = Pattern.compile("(?m)^CapEff:\\h*(\\p{XDigit}{1,16})$");
    private static final String ONLY_ATTACH = ". Only \"attach\" needs uprobes";
    private static final String AS_ROOT = "run \"attach\" as root on the host, or link the probe instead";

    private UprobeCheck() {}

    static Finding examine(HostFiles host) {
        if (!host.has("sys/bus/event_source/devices/uprobe/type")) {
            return Finding.warning(
                    "The kernel offers no uprobe events" + ONLY_ATTACH,
                    "use a kernel with CONFIG_UPROBE_EVENTS, or link the probe instead");
        }
        if (host.text("proc/self/uid_map")
                .filter(map -> !map.matches("0\\s+0\\s+4294967295"))
                .isPresent()) {
            return Finding.warning("Capabilities within a user namespace allow no uprobes" + ONLY_ATTACH, AS_ROOT);
        }
        Matcher effective = EFFECTIVE.matcher(host.text("proc/self/status").orElse(""));
        long capabilities = effective.find() ? Long.parseUnsignedLong(effective.group(1), 16) : 0;
        if ((capabilities & CAP_SYS_ADMIN) != 0) {
            return Finding.ok("The kernel has uprobes, and this process has CAP_SYS_ADMIN");
        }
        return Finding.warning(
                ((capabilities & CAP_PERFMON) != 0
                                ? "This process has CAP_PERFMON, but some kernels ask for CAP_SYS_ADMIN"
                                : "This process has neither CAP_SYS_ADMIN nor CAP_PERFMON")
                        + ONLY_ATTACH,
                AS_ROOT);
    }
}
