package io.ttcensus.agent.source.attach;

import io.ttcensus.agent.io.BadInputException;
import io.ttcensus.bindings.posix.OpenFile;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Optional;

/** Keeps a second attach off a process, whose every descriptor would count twice. It ends with its holder. */
final class Claim implements AutoCloseable {
    private final OpenFile folder;

    /** Locks the process's folder in /proc, which a later process with the same pid does not share. */
    Claim(long pid) {
        try {
            folder = new OpenFile(Path.of("/proc/" + pid));
            if (!folder.tryLock()) {
                folder.close();
                throw new BadInputException("another ttcensus is attached to process " + pid
                        + ", and two would count everything twice: stop that one first");
            }
        } catch (IOException e) {
            throw BadInputException.cannot("claim process " + pid, e, "check that it is still running");
        }
    }

    /** None for a child that has ended already. */
    static Optional<Claim> ifRunning(Process child) {
        try {
            return Optional.of(new Claim(child.pid()));
        } catch (BadInputException e) {
            return Optional.empty();
        }
    }

    @Override
    public void close() {
        folder.close();
    }
}
