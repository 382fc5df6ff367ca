package io.ttcensus.bindings.posix;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.MemorySegment;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Map;
import java.util.Optional;

/** A program's file. */
public record Executable(Path file) {
    private static final int SETUID = 04000;
    private static final int SETGID = 02000;

    /** The file that a shell with this environment would run for a command's name. */
    public static Optional<Executable> find(String name, Map<String, String> environment) {
        String folders = name.contains("/") ? "" : environment.getOrDefault("PATH", "/bin:/usr/bin");
        return Arrays.stream(folders.split(":", -1))
                .map(folder -> Path.of(folder).resolve(name))
                .filter(path -> Files.isRegularFile(path) && Files.isExecutable(path))
                .findFirst()
                .map(Executable::new);
    }

    /** What gives it other privileges than this process has, as in "is setuid". */
    public Optional<String> privilege() {
        try {
            Map<String, Object> own = Files.readAttributes(Path.of("/proc/self"), "unix:uid,gid");
            int mode = (int) Files.getAttribute(file, "unix:mode");
            if ((mode & SETUID) != 0 && !Files.getAttribute(file, "unix:uid").equals(own.get("uid"))) {
                return Optional.of("is setuid");
            }
            if ((mode & SETGID) != 0 && !Files.getAttribute(file, "unix:gid").equals(own.get("gid"))) {
                return Optional.of("is setgid");
            }
            boolean isRoot = Integer.valueOf(0).equals(own.get("uid"));
            return !isRoot && capabilityBytes() > 0 ? Optional.of("has file capabilities") : Optional.empty();
        } catch (IOException e) {
            return Optional.empty();
        }
    }

    /** Fails for a file that has none. Java reads only the attributes named user.*. */
    private long capabilityBytes() throws ErrnoException {
        NativeFunction getxattr = new NativeFunction(
                NativeFunction.libc(),
                "getxattr",
                FunctionDescriptor.of(JAVA_LONG, ADDRESS, ADDRESS, ADDRESS, JAVA_LONG));
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment path = arena.allocateFrom(file.toString());
            MemorySegment name = arena.allocateFrom("security.capability");
            return getxattr.call(
                    file, (handle, state) -> (long) handle.invokeExact(state, path, name, MemorySegment.NULL, 0L));
        }
    }
}
