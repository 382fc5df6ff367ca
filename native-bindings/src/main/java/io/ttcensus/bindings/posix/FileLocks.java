package io.ttcensus.bindings.posix;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_SHORT;

import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;

/** Locks that belong to an open file and not to a process, which Java's own locks cannot take or see. */
final class FileLocks {
    private static final int F_OFD_GETLK = 36;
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

    private FileLocks() {}

    /** The class's initialisation does it. */
    static void link() {}

    /** Whether anyone holds a write lock on any part of the file. It takes no lock itself. */
    static boolean isWriteLocked(int fd) throws ErrnoException {
        try (Arena arena = Arena.ofConfined()) {
            // All zeros asks about a read lock on the whole file. The answer's type is the first field.
            MemorySegment lock = arena.allocate(FLOCK_STRUCT_BYTES, Long.BYTES);
            FCNTL.call(fd, (handle, state) -> (int) handle.invokeExact(state, fd, F_OFD_GETLK, lock));
            return lock.get(JAVA_SHORT, 0) != F_UNLCK;
        }
    }

    /** Locks a file or a folder until {@code fd} is closed. False when someone else has it. */
    static boolean tryLock(int fd) throws ErrnoException {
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
}
