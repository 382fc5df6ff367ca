package io.ttcensus.bindings.posix;

import static java.lang.foreign.ValueLayout.JAVA_INT;

import java.lang.foreign.FunctionDescriptor;

/** Signals that Java cannot send by itself. */
public enum Signal {
    HUP(1),
    INT(2),
    USR1(10),
    TERM(15);

    private final int number;

    Signal(int number) {
        this.number = number;
    }

    /** The exit status that a shell gives to a process which this signal ended. */
    public int exitStatus() {
        return 128 + number;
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
}
