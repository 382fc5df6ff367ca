package io.ttcensus.bindings.uprobe;

import io.ttcensus.bindings.posix.ErrnoException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/**
 * Probes on one process, and on the threads and processes that it starts later. No other process gets a breakpoint.
 * They last as long as this object's file descriptors, so the kernel removes them however this process ends.
 *
 * <p>For one thread at a time.
 */
public final class Tracer implements AutoCloseable {
    private static final int ESRCH = 3;
    private static final int EINVAL = 22;
    private static final long ALL_RINGS_BYTES = 64L << 20;
    private static final long MIN_RING_BYTES = 512L << 10;
    private static final long MAX_RING_BYTES = 4L << 20;
    private static final int MAX_THREAD_SCANS = 8;

    private final TraceFs traceFs;
    private final Tracepoints tracepoints;
    private final List<Ring> rings = new ArrayList<>();
    private final List<PerfEvent> events = new ArrayList<>();
    private final Timeline timeline;
    private boolean closed;

    /**
     * Whether samples carry their count (PERF_SAMPLE_READ), which Linux allows on inherited events from 6.12. That
     * stops the kernel from swapping the events of a thread and its parent. After such a swap, the exit of one can
     * remove the other's breakpoints.
     */
    private boolean counted = true;

    @FunctionalInterface
    private interface Opening {
        void open(Tracer tracer) throws IOException;
    }

    private Tracer(List<Site> sites, Opening opening) throws IOException {
        traceFs = new TraceFs();
        try {
            tracepoints = new Tracepoints(traceFs, sites);
            List<Integer> cpus = onlineCpus();
            long bytes = Math.clamp(Long.highestOneBit(ALL_RINGS_BYTES / cpus.size()), MIN_RING_BYTES, MAX_RING_BYTES);
            for (int cpu : cpus) {
                rings.add(new Ring(cpu, bytes));
            }
            opening.open(this);
        } catch (IOException | RuntimeException e) {
            close();
            throw e;
        }
        timeline = new Timeline(tracepoints, counted, System.nanoTime());
    }

    public static Tracer ofProcess(long pid, List<Site> sites) throws UprobeException {
        return open(sites, tracer -> tracer.followThreadsOf(pid));
    }

    /** Probes the programs that the calling thread starts from now on, from their first instruction. */
    public static Tracer ofChildren(List<Site> sites) throws UprobeException {
        return open(
                sites, tracer -> tracer.follow(PerfEvent.THIS_THREAD, PerfEvent.INHERIT | PerfEvent.ENABLE_ON_EXEC));
    }

    static Tracer ofThisThread(List<Site> sites) throws UprobeException {
        return open(sites, tracer -> tracer.follow(PerfEvent.THIS_THREAD, 0));
    }

    private static Tracer open(List<Site> sites, Opening opening) throws UprobeException {
        if (!"amd64".equals(System.getProperty("os.arch"))) {
            throw new UprobeException("this host is not x86-64", "add the probe to the program instead");
        }
        try {
            return new Tracer(sites, opening);
        } catch (IOException e) {
            throw UprobeException.of(e);
        }
    }

    /** Keeps the breakpoints in a child for as long as its first thread lives, on kernels that swap events. */
    public void keepBreakpointsIn(long pid) throws UprobeException {
        try {
            for (int tracepoint : tracepoints.ids()) {
                events.add(PerfEvent.anchor(tracepoint, pid));
            }
        } catch (ErrnoException e) {
            if (e.errno() != ESRCH) {
                throw UprobeException.of(e);
            }
        }
    }

    /** Passes on the events since the last call, each thread's in order. */
    public void drain(Consumer<Event> consumer) {
        timeline.advance(rings, System.nanoTime(), consumer);
    }

    /** Stops sampling and passes on the last events. */
    public void finish(Consumer<Event> consumer) {
        long endNanos = System.nanoTime();
        events.forEach(PerfEvent::disable);
        timeline.advance(rings, endNanos, consumer);
        // The kernel never reports what a ring dropped after its last record.
        long unreported =
                timeline.hadGap() ? events.stream().mapToLong(PerfEvent::count).sum() - timeline.accounted() : 0;
        if (unreported > 0) {
            consumer.accept(new Event.Lost(endNanos, unreported));
        }
    }

    @Override
    public void close() {
        if (closed) {
            return;
        }
        closed = true;
        events.forEach(PerfEvent::close);
        rings.forEach(Ring::close);
        traceFs.close();
    }

    /** A thread that is not yet followed can start another, so this scans until it finds no new thread. */
    private void followThreadsOf(long pid) throws IOException {
        Set<String> seen = new HashSet<>();
        for (int scan = 0, known = -1; scan < MAX_THREAD_SCANS && seen.size() > known; scan++) {
            known = seen.size();
            String[] threads = Path.of("/proc/" + pid + "/task").toFile().list();
            for (String thread : threads == null ? new String[0] : threads) {
                if (seen.add(thread)) {
                    follow(Long.parseLong(thread), PerfEvent.INHERIT);
                }
            }
        }
    }

    /**
     * Opens one event for each CPU, since the kernel gives an inherited event a ring buffer only if it is bound to one.
     */
    private void follow(long thread, long flags) throws ErrnoException {
        try {
            for (Ring ring : rings) {
                long once = PerfEvent.REPORT_THREADS;
                for (int tracepoint : tracepoints.ids()) {
                    PerfEvent event = sampler(tracepoint, flags | once, thread, ring.cpu);
                    events.add(event);
                    event.writeTo(ring.owner);
                    if ((flags & PerfEvent.ENABLE_ON_EXEC) == 0) {
                        event.enable();
                    }
                    once = 0;
                }
            }
        } catch (ErrnoException e) {
            if (e.errno() != ESRCH) {
                throw e;
            }
        }
    }

    private PerfEvent sampler(int tracepoint, long flags, long thread, int cpu) throws ErrnoException {
        try {
            return PerfEvent.sampler(tracepoint, flags, counted, thread, cpu);
        } catch (ErrnoException e) {
            if (e.errno() != EINVAL || !events.isEmpty()) {
                throw e;
            }
            counted = false;
            return PerfEvent.sampler(tracepoint, flags, false, thread, cpu);
        }
    }

    /** From a list such as "0-3,8". */
    private static List<Integer> onlineCpus() throws IOException {
        String list =
                Files.readAllLines(Path.of("/sys/devices/system/cpu/online")).getFirst();
        return Arrays.stream(list.split(",", -1))
                .map(range -> range.split("-", -1))
                .flatMapToInt(ends ->
                        IntStream.rangeClosed(Integer.parseInt(ends[0]), Integer.parseInt(ends[ends.length - 1])))
                .boxed()
                .toList();
    }
}
