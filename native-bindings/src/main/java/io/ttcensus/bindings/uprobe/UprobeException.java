package io.ttcensus.bindings.uprobe;

import io.ttcensus.bindings.posix.ErrnoException;
import java.io.IOException;
import java.nio.file.AccessDeniedException;

/** The kernel refused to place uprobes. The message is one line with the cause and the remedy. */
public final class UprobeException extends Exception {
    private static final int EMFILE = 24;

    UprobeException(String cause, String remedy) {
        super("cannot place uprobes (" + cause + "): " + remedy);
    }

    static UprobeException of(IOException cause) {
        int errno = cause instanceof ErrnoException failed ? failed.errno() : 0;
        if (cause instanceof AccessDeniedException || errno == ErrnoException.EPERM || errno == ErrnoException.EACCES) {
            return new UprobeException(
                    "permission denied",
                    "run as root, on the host or in a privileged container, without kernel lockdown");
        }
        return new UprobeException(
                String.valueOf(cause.getMessage()),
                errno == EMFILE
                        ? "raise \"ulimit -n\" above 4 × the program's threads × the host's CPUs"
                        : "they need Linux 5.5 or later with CONFIG_UPROBE_EVENTS, and a function whose first instruction"
                                + " can be probed");
    }
}
