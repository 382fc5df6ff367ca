package io.ttcensus.bindings.uprobe;

import static java.lang.foreign.ValueLayout.JAVA_INT;

import io.ttcensus.bindings.posix.NativeFunction;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.invoke.MethodHandle;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;

/** What an entry probe and a return probe add to one call, measured in this process and not in the target. */
@SuppressWarnings("restricted")
public final class PairCost {
    /** A function of the C library that does next to nothing, and that nothing else here calls. */
    public static final String FUNCTION = "toascii";

    private static final int CALLS = 2001;
    private static final MethodHandle HANDLE = Linker.nativeLinker()
            .downcallHandle(NativeFunction.libc().findOrThrow(FUNCTION), FunctionDescriptor.of(JAVA_INT, JAVA_INT));

    private PairCost() {}

    /** {@code library} and {@code offset} say where this process has {@link #FUNCTION}. */
    public static double measureSeconds(Path library, long offset) throws UprobeException {
        long probedNanos;
        try (Tracer _ = Tracer.ofThisThread(
                List.of(Site.entry(library, offset, List.of(1), List.of()), Site.exit(library, offset)))) {
            probedNanos = medianCallNanos();
        }
        return Math.max(0, probedNanos - medianCallNanos()) / 1e9;
    }

    private static long medianCallNanos() {
        long[] nanos = new long[CALLS];
        try {
            for (int i = 0; i < CALLS; i++) {
                long start = System.nanoTime();
                int _ = (int) HANDLE.invokeExact(i);
                nanos[i] = System.nanoTime() - start;
            }
        } catch (Throwable e) {
            throw new IllegalStateException("a call of " + FUNCTION + " failed", e);
        }
        Arrays.sort(nanos);
        return nanos[CALLS / 2];
    }
}
