package io.ttcensus.agent.source.attach;

import io.ttcensus.agent.io.BadInputException;
import io.ttcensus.bindings.posix.OpenFile;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Optional;

/** A lock that prevents a second attach to a process, which would count every descriptor twice. */
final class AttachLock implements AutoCloseable {
    private final OpenFile folder;

    /** Locks the process's folder in /proc, which a later process with the same pid does not share. */
    AttachLock(long pid) {
        try {
            folder = new OpenFile(Path.of("/proc/" + pid));
            if (!folder.tryLock()) {
                folder.close();
                throw new BadInputException("another ttcensus is attached to process " + pid
                        + ", and two would count everything twice: stop that one first");
            }
        } catch (IOException e) {
            throw BadInputException.cannot("lock process " + pid, e, "check that it is still running");
        }
    }

    /** Empty for a child that has already ended. */
    static Optional<AttachLock> ifRunning(Process child) {
        try {
            return Optional.of(new AttachLock(child.pid()));
        } catch (BadInputException e) {
            return Optional.empty();
        }
    }

    @Override
    public void close() {
        folder.close();
    }
}
