package io.ttcensus.bindings.uprobe;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import io.ttcensus.bindings.posix.ErrnoException;
import io.ttcensus.bindings.posix.NativeFunction;
import java.io.UncheckedIOException;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.util.Arrays;
import java.util.Locale;

/** System calls by their x86-64 numbers, since C libraries wrap only some of these. */
enum Syscall {
    READ(0),
    CLOSE(3),
    MMAP(9),
    MUNMAP(11),
    IOCTL(16),
    PERF_EVENT_OPEN(298),
    FSOPEN(430),
    FSCONFIG(431),
    FSMOUNT(432);

    private static final NativeFunction SYSCALL = new NativeFunction(
            NativeFunction.libc(),
            "syscall",
            FunctionDescriptor.of(
                    JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG),
            Linker.Option.firstVariadicArg(1));

    private final long number;

    Syscall(long number) {
        this.number = number;
    }

    /** Arguments that are left out are 0. */
    long call(long... arguments) throws ErrnoException {
        long[] all = Arrays.copyOf(arguments, 6);
        return SYSCALL.call(name().toLowerCase(Locale.ROOT), (handle, state) ->
                (long) handle.invokeExact(state, number, all[0], all[1], all[2], all[3], all[4], all[5]));
    }

    /** For a call that can fail only through a bug. */
    long callUnchecked(long... arguments) {
        try {
            return call(arguments);
        } catch (ErrnoException e) {
            throw new UncheckedIOException(e);
        }
    }
}
