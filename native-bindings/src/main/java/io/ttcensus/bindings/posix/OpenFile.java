package io.ttcensus.bindings.posix;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_SHORT;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * A file or folder held open for reading. Opening never waits, even on a named pipe. Its locks belong to the open file
 * and not to the process, so Java's own locks cannot take or see them.
 */
public final class OpenFile implements AutoCloseable {
    private static final int F_OFD_GETLK = 36;
    private static final int F_OFD_SETLK = 37;
    private static final short F_UNLCK = 2;
    private static final int FLOCK_STRUCT_BYTES = 32;
    private static final int LOCK_EX_NB = 2 | 4;

    private static final NativeFunction FCNTL = new NativeFunction(
            NativeFunction.libc(),
            "fcntl",
            FunctionDescriptor.of(JAVA_INT, JAVA_INT, JAVA_INT, ADDRESS),
            Linker.Option.firstVariadicArg(2));
    private static final NativeFunction FLOCK =
            new NativeFunction(NativeFunction.libc(), "flock", FunctionDescriptor.of(JAVA_INT, JAVA_INT, JAVA_INT));
    private static final Descriptors DESCRIPTORS = new Descriptors(NativeFunction.libc());

    private final int fd;

    public OpenFile(Path path) throws ErrnoException {
        fd = DESCRIPTORS.open(path, Descriptors.O_RDONLY | Descriptors.O_NONBLOCK | Descriptors.O_CLOEXEC);
    }

    /** A path to this very file, even after it has been renamed or removed. */
    public Path path() {
        return Path.of("/proc/self/fd/" + fd);
    }

    /** Whether anyone holds a write lock on any part of the file. It takes no lock itself. */
    public boolean isWriteLocked() throws ErrnoException {
        try (Arena arena = Arena.ofConfined()) {
            // All zeros asks about a read lock on the whole file. The answer's type is the first field.
            MemorySegment lock = arena.allocate(FLOCK_STRUCT_BYTES, Long.BYTES);
            FCNTL.call(fd, (handle, state) -> (int) handle.invokeExact(state, fd, F_OFD_GETLK, lock));
            return lock.get(JAVA_SHORT, 0) != F_UNLCK;
        }
    }

    /** Takes a read lock until the file is closed. Others can test for it without taking a lock themselves. */
    public void readLock() throws ErrnoException {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment lock = arena.allocate(FLOCK_STRUCT_BYTES, Long.BYTES);
            FCNTL.call(fd, (handle, state) -> (int) handle.invokeExact(state, fd, F_OFD_SETLK, lock));
        }
    }

    /** Takes an exclusive lock until the file is closed. False when another open file holds the lock. */
    public boolean tryLock() throws ErrnoException {
        try {
            FLOCK.call(fd, (handle, state) -> (int) handle.invokeExact(state, fd, LOCK_EX_NB));
            return true;
        } catch (ErrnoException e) {
            if (e.errno() == ErrnoException.EAGAIN) {
                return false;
            }
            throw e;
        }
    }

    /** Whether {@code name} still leads to this file. */
    public boolean isAt(Path name) {
        try {
            return Files.isSameFile(path(), name);
        } catch (IOException e) {
            return false;
        }
    }

    @Override
    public void close() {
        try {
            DESCRIPTORS.close(fd);
        } catch (ErrnoException e) {
            throw new UncheckedIOException(e);
        }
    }
}
