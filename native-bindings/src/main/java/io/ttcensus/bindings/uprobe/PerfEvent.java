package io.ttcensus.bindings.uprobe;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import io.ttcensus.bindings.posix.ErrnoException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/** One file descriptor from {@code perf_event_open}. Every event starts disabled. */
record PerfEvent(long fd) implements AutoCloseable {
    static final int THIS_THREAD = 0;

    static final long INHERIT = 1L << 1;
    static final long ENABLE_ON_EXEC = 1L << 12;
    static final long REPORT_THREADS = 1L << 13;
    private static final long DISABLED = 1L;
    private static final long USE_CLOCKID = 1L << 25;

    // Offsets in struct perf_event_attr.
    private static final int TYPE = 0;
    private static final int SIZE = 4;
    private static final int CONFIG = 8;
    private static final int SAMPLE_PERIOD = 16;
    private static final int SAMPLE_TYPE = 24;
    private static final int FLAGS = 40;
    private static final int CLOCKID = 92;
    private static final int ATTR_BYTES = 112;

    private static final int TYPE_SOFTWARE = 1;
    private static final int TYPE_TRACEPOINT = 2;
    private static final int SOFTWARE_DUMMY = 9;
    private static final int CLOCK_MONOTONIC = 1;
    private static final long SAMPLE_TID_TIME_ID_RAW = 2 | 4 | 64 | 1024;
    private static final long SAMPLE_READ = 16;
    private static final int ANY_CPU = -1;
    private static final int NO_GROUP = -1;
    private static final int FD_CLOEXEC = 8;
    private static final int IOC_ENABLE = 0x2400;
    private static final int IOC_DISABLE = 0x2401;
    private static final int IOC_SET_OUTPUT = 0x2405;

    /** An event that only owns a CPU's ring buffer, so that the buffer outlives the target's threads. */
    static PerfEvent ringOwner(int cpu) throws ErrnoException {
        return open(TYPE_SOFTWARE, SOFTWARE_DUMMY, 0, 0, THIS_THREAD, cpu);
    }

    /** Samples every hit by one thread on one CPU, and with {@code counted} puts the running count in each sample. */
    static PerfEvent sampler(int tracepoint, long flags, boolean counted, long thread, int cpu) throws ErrnoException {
        return open(
                TYPE_TRACEPOINT, tracepoint, SAMPLE_TID_TIME_ID_RAW | (counted ? SAMPLE_READ : 0), flags, thread, cpu);
    }

    /** An event that only keeps a tracepoint's breakpoints in a process. */
    static PerfEvent anchor(int tracepoint, long pid) throws ErrnoException {
        return open(TYPE_TRACEPOINT, tracepoint, 0, 0, pid, ANY_CPU);
    }

    private static PerfEvent open(int type, int config, long sampleType, long flags, long thread, int cpu)
            throws ErrnoException {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment attributes = arena.allocate(ATTR_BYTES, Long.BYTES);
            attributes.set(JAVA_INT, TYPE, type);
            attributes.set(JAVA_INT, SIZE, ATTR_BYTES);
            attributes.set(JAVA_LONG, CONFIG, config);
            attributes.set(JAVA_LONG, SAMPLE_PERIOD, sampleType == 0 ? 0 : 1);
            attributes.set(JAVA_LONG, SAMPLE_TYPE, sampleType);
            attributes.set(JAVA_LONG, FLAGS, flags | DISABLED | USE_CLOCKID);
            attributes.set(JAVA_INT, CLOCKID, CLOCK_MONOTONIC);
            return new PerfEvent(Syscall.PERF_EVENT_OPEN.call(attributes.address(), thread, cpu, NO_GROUP, FD_CLOEXEC));
        }
    }

    void writeTo(PerfEvent ringOwner) throws ErrnoException {
        Syscall.IOCTL.call(fd, IOC_SET_OUTPUT, ringOwner.fd());
    }

    void enable() {
        Syscall.IOCTL.callUnchecked(fd, IOC_ENABLE);
    }

    void disable() {
        Syscall.IOCTL.callUnchecked(fd, IOC_DISABLE);
    }

    /** The hits of this event and of those that inherited it, including hits that the full ring buffer dropped. */
    long count() {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment count = arena.allocate(JAVA_LONG);
            Syscall.READ.callUnchecked(fd, count.address(), Long.BYTES);
            return count.get(JAVA_LONG, 0);
        }
    }

    @Override
    public void close() {
        Syscall.CLOSE.callUnchecked(fd);
    }
}
