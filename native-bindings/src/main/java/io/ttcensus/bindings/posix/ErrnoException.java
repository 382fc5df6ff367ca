package io.ttcensus.bindings.posix;

import java.io.IOException;

/** A C library call failed. The message has the call, its subject and the {@code strerror} text. */
public final class ErrnoException extends IOException {
    public static final int EPERM = 1;
    public static final int EAGAIN = 11;
    public static final int EACCES = 13;

    private final int errno;

    ErrnoException(String message, int errno) {
        super(message);
        this.errno = errno;
    }

    public int errno() {
        return errno;
    }
}
