package io.ttcensus.bindings.uprobe;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * One group of probe definitions in the kernel. A definition does nothing until a perf event is opened on it.
 *
 * <p>The kernel's "uprobe" event source needs no definitions, but a new thread cannot inherit its events: the kernel
 * would look for the file's name in the target's memory, and fail the target's {@code clone}.
 */
final class TraceFs implements AutoCloseable {
    private static final Path USUAL_MOUNT = Path.of("/sys/kernel/tracing");
    private static final String DEFINITIONS = "uprobe_events";
    private static final Pattern OURS = Pattern.compile("[pr]:((ttcensus_(\\d{1,9})_\\d+)/\\w+) ");
    private static final int CLOEXEC = 1;
    private static final int FSCONFIG_CMD_CREATE = 6;
    private static final long NO_MOUNT = -1;
    private static final AtomicInteger GROUPS = new AtomicInteger();

    private final String group = "ttcensus_" + ProcessHandle.current().pid() + "_" + GROUPS.incrementAndGet();
    private final long mount;
    private final Path root;

    TraceFs() throws IOException {
        mount = Files.exists(USUAL_MOUNT.resolve(DEFINITIONS)) ? NO_MOUNT : mountPrivately();
        root = mount == NO_MOUNT ? USUAL_MOUNT : Path.of("/proc/self/fd/" + mount);
    }

    /** Makes a detached mount, which has no mount point and ends with this process. */
    private static long mountPrivately() throws IOException {
        try (Arena arena = Arena.ofConfined()) {
            long context = Syscall.FSOPEN.call(arena.allocateFrom("tracefs").address(), CLOEXEC);
            try {
                Syscall.FSCONFIG.call(context, FSCONFIG_CMD_CREATE);
                return Syscall.FSMOUNT.call(context, CLOEXEC);
            } finally {
                Syscall.CLOSE.callUnchecked(context);
            }
        }
    }

    /** Adds a probe to an event, and returns the event's id. All of an event's probes must fetch the same fields. */
    int define(String event, boolean onReturn, Path file, long offset, String fields) throws IOException {
        command("%s:%s/%s %s:0x%x %s".formatted(onReturn ? "r" : "p", group, event, file, offset, fields));
        Path id = root.resolve("events", group, event, "id");
        return Integer.parseInt(Files.readAllLines(id).getFirst().strip());
    }

    private void command(String line) throws IOException {
        // Opening this file with O_TRUNC would remove every other tool's probes.
        Files.writeString(root.resolve(DEFINITIONS), line + "\n", StandardOpenOption.APPEND);
    }

    /** Removes this group, and those left by processes that were killed. */
    @Override
    public void close() {
        try {
            Files.readAllLines(root.resolve(DEFINITIONS), StandardCharsets.ISO_8859_1).stream()
                    .map(OURS::matcher)
                    .filter(Matcher::lookingAt)
                    .filter(line -> line.group(2).equals(group)
                            || ProcessHandle.of(Long.parseLong(line.group(3))).isEmpty())
                    .map(line -> line.group(1))
                    .distinct()
                    .forEach(this::remove);
        } catch (IOException e) {
            // Without access to the definitions, this process has added none.
        }
        if (mount != NO_MOUNT) {
            Syscall.CLOSE.callUnchecked(mount);
        }
    }

    private void remove(String event) {
        try {
            command("-:" + event);
        } catch (IOException e) {
            // It is in use from another pid namespace, or someone else has just removed it.
        }
    }
}
