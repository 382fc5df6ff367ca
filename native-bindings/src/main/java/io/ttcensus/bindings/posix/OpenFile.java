package io.ttcensus.bindings.posix;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** A file or folder held open for reading. Opening never waits, even on a named pipe. */
public final class OpenFile implements AutoCloseable {
    private static final Descriptors DESCRIPTORS = new Descriptors(NativeFunction.libc());

    private final int fd;

    public OpenFile(Path path) throws ErrnoException {
        fd = DESCRIPTORS.open(path, Descriptors.O_RDONLY | Descriptors.O_NONBLOCK | Descriptors.O_CLOEXEC);
    }

    /** Links the C functions now, which otherwise the first use does. */
    public static void link() {
        FileLocks.link();
    }

    /** A path to this very file, even after it has been renamed or removed. */
    public Path path() {
        return Path.of("/proc/self/fd/" + fd);
    }

    public boolean isWriteLocked() throws ErrnoException {
        return FileLocks.isWriteLocked(fd);
    }

    /** Locks it until it is closed. False when someone else has it. */
    public boolean tryLock() throws ErrnoException {
        return FileLocks.tryLock(fd);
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
