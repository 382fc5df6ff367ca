package io.ttcensus.bindings.posix;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_INT;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;

/** {@code sd_notify}, which writes to a kind of socket that Java does not offer. */
@SuppressWarnings("restricted")
public final class Systemd {
    private Systemd() {}

    /** Tells the service manager that start-up has succeeded. The library is loaded only for the call. */
    public static void notifyReady() throws IOException {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment message = arena.allocateFrom("READY=1");
            new NativeFunction(
                            SymbolLookup.libraryLookup("libsystemd.so.0", arena),
                            "sd_notify",
                            FunctionDescriptor.of(JAVA_INT, JAVA_INT, ADDRESS))
                    .callForErrno(
                            "READY=1", (handle, state) -> Math.max(0, -(int) handle.invokeExact(state, 0, message)));
        } catch (IllegalArgumentException e) {
            throw new IOException(e.getMessage(), e);
        }
    }
}
