package io.ttcensus.bindings.uprobe;

import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static java.lang.foreign.ValueLayout.JAVA_SHORT;

import io.ttcensus.bindings.posix.ErrnoException;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.function.Consumer;

/**
 * One CPU's ring buffer of perf records. When it is full the kernel drops records, and the target never waits.
 *
 * <pre>
 * one page   … u64 head at 1024 (the kernel's), u64 tail (ours) …
 * 2ⁿ pages   records, each starting with u32 type, u16 misc, u16 size
 * </pre>
 */
@SuppressWarnings("restricted")
final class Ring implements AutoCloseable {
    private static final long HEAD = 1024;
    private static final long TAIL = HEAD + Long.BYTES;
    private static final long PAGE_BYTES = 4096;
    private static final long RECORD_SIZE = Integer.BYTES + Short.BYTES;
    private static final int MAX_RECORD_BYTES = 16 << 10;
    private static final int PROT_READ_WRITE = 3;
    private static final int MAP_SHARED = 1;
    private static final VarHandle WORD = JAVA_LONG.varHandle();

    final int cpu;
    final PerfEvent owner;
    private final MemorySegment mapping;
    private final MemorySegment data;
    private final ByteBuffer copy = ByteBuffer.allocate(MAX_RECORD_BYTES).order(ByteOrder.LITTLE_ENDIAN);
    private final MemorySegment copyMemory = MemorySegment.ofArray(copy.array());

    Ring(int cpu, long bytes) throws ErrnoException {
        this.cpu = cpu;
        owner = PerfEvent.ringOwner(cpu);
        try {
            long address = Syscall.MMAP.call(0, PAGE_BYTES + bytes, PROT_READ_WRITE, MAP_SHARED, owner.fd());
            mapping = MemorySegment.ofAddress(address).reinterpret(PAGE_BYTES + bytes);
        } catch (ErrnoException e) {
            owner.close();
            throw e;
        }
        data = mapping.asSlice(PAGE_BYTES);
    }

    /**
     * Passes each new record to {@code reader}, in a buffer that is reused, and returns whether records may have been
     * dropped after them. The kernel's own notice of a loss is too late: it comes only with this CPU's next record, and
     * the thread may have moved to another CPU by then.
     */
    boolean read(Consumer<ByteBuffer> reader) {
        long tail = mapping.get(JAVA_LONG, TAIL);
        long head = (long) WORD.getAcquire(mapping, HEAD);
        for (long next = tail; next < head; next += copy.limit()) {
            long start = next % data.byteSize();
            int size = Short.toUnsignedInt(data.get(JAVA_SHORT, start + RECORD_SIZE));
            long beforeWrap = Math.min(size, data.byteSize() - start);
            MemorySegment.copy(data, start, copyMemory, 0, beforeWrap);
            MemorySegment.copy(data, 0, copyMemory, beforeWrap, size - beforeWrap);
            reader.accept(copy.clear().limit(size));
        }
        WORD.setVolatile(mapping, TAIL, head);
        return (long) WORD.getVolatile(mapping, HEAD) - tail > data.byteSize() - MAX_RECORD_BYTES;
    }

    @Override
    public void close() {
        Syscall.MUNMAP.callUnchecked(mapping.address(), mapping.byteSize());
        owner.close();
    }
}
