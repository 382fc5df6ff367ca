package io.ttcensus.bindings.posix;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_INT;

import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.nio.file.Path;

/** {@code open} and {@code close}, for the flags and the raw file descriptors that Java does not offer. */
public final class Descriptors {
    public static final int O_RDONLY = 0;
    public static final int O_APPEND = 0x400;
    public static final int O_NONBLOCK = 0x800;
    public static final int O_CLOEXEC = 0x80000;

    private final NativeFunction open;
    private final NativeFunction close;

    public Descriptors(SymbolLookup library) {
        open = new NativeFunction(
                library, "open", FunctionDescriptor.of(JAVA_INT, ADDRESS, JAVA_INT), Linker.Option.firstVariadicArg(2));
        close = new NativeFunction(library, "close", FunctionDescriptor.of(JAVA_INT, JAVA_INT));
    }

    /** Opens a file that exists and returns its file descriptor. */
    public int open(Path path, int flags) throws ErrnoException {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment name = arena.allocateFrom(path.toString());
            return (int) open.call(path, (handle, state) -> (int) handle.invokeExact(state, name, flags));
        }
    }

    public void close(int fd) throws ErrnoException {
        close.call(fd, (handle, state) -> (int) handle.invokeExact(state, fd));
    }
}
