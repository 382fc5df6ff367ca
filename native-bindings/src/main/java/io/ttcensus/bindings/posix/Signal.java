package io.ttcensus.bindings.posix;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.io.UncheckedIOException;
import java.lang.foreign.FunctionDescriptor;
import java.util.Optional;
import java.util.stream.Stream;

/** Signals that Java cannot send by itself. */
public enum Signal {
    HUP(1),
    INT(2),
    USR1(10),
    TERM(15);

    private static final long SIG_DFL = 0;

    private final int number;

    Signal(int number) {
        this.number = number;
    }

    /** The exit status that a shell gives to a process which this signal ended. */
    public int exitStatus() {
        return 128 + number;
    }

    /** Ends this process by the signal. A shell stops its script at Ctrl-C only if the command ended in that way. */
    public void raise() {
        restoreDefault(number);
        sendTo(ProcessHandle.current());
    }

    /** Returns false when the process has ended, or this process may not signal it. */
    public boolean sendTo(ProcessHandle process) {
        NativeFunction kill =
                new NativeFunction(NativeFunction.libc(), "kill", FunctionDescriptor.of(JAVA_INT, JAVA_INT, JAVA_INT));
        int pid = (int) process.pid();
        try {
            return process.isAlive()
                    && kill.call(pid, (handle, state) -> (int) handle.invokeExact(state, pid, number)) == 0;
        } catch (ErrnoException e) {
            return false;
        }
    }

    static Optional<Signal> numbered(int number) {
        return Stream.of(values()).filter(signal -> signal.number == number).findFirst();
    }

    static void restoreDefault(int number) {
        NativeFunction signal = new NativeFunction(
                NativeFunction.libc(), "signal", FunctionDescriptor.of(JAVA_LONG, JAVA_INT, JAVA_LONG));
        try {
            signal.call(number, (handle, state) -> (long) handle.invokeExact(state, number, SIG_DFL));
        } catch (ErrnoException e) {
            throw new UncheckedIOException(e);
        }
    }
}
