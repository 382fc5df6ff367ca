package io.ttcensus.bindings.posix;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_INT;

import java.io.UncheckedIOException;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.MemorySegment;

/**
 * The environment that C code in this process sees. {@link System#getenv} is a copy from start-up, and does not change.
 */
public final class NativeEnvironment {
    private static final NativeFunction SETENV = new NativeFunction(
            NativeFunction.libc(), "setenv", FunctionDescriptor.of(JAVA_INT, ADDRESS, ADDRESS, JAVA_INT));

    private NativeEnvironment() {}

    /** No other thread may be reading the environment from C. */
    public static void set(String name, String value) {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment key = arena.allocateFrom(name);
            MemorySegment text = arena.allocateFrom(value);
            SETENV.call(name, (handle, state) -> (int) handle.invokeExact(state, key, text, 1));
        } catch (ErrnoException e) {
            throw new UncheckedIOException(e);
        }
    }
}
