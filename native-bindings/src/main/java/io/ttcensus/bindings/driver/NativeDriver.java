package io.ttcensus.bindings.driver;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import io.ttcensus.bindings.posix.Descriptors;
import io.ttcensus.bindings.posix.NativeFunction;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Path;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The driver, reached through the C library's {@code open}, {@code ioctl} and {@code close}.
 *
 * <pre>
 * offset  GET_DEVICE_INFO                        GET_DRIVER_INFO
 *   0     u32 in:  capacity after this field     u32 in:  capacity after this field
 *   4     u32 out: size of the reply             u32 out: size of the reply
 *   8     u16 vendor, u16 device                 u32 interface version
 *  12     u16 subsystem vendor, u16 subsystem    u8 major, u8 minor, u8 patch, u8 spare
 *  16     u16 bus:8 slot:5 function:3, u16 DMA
 *  20     u16 PCI domain, u16 spare
 * </pre>
 */
public final class NativeDriver implements Driver {
    // Without O_APPEND the driver powers the card up. Without O_NONBLOCK the open waits for a firmware flash to end.
    private static final int POWER_NEUTRAL =
            Descriptors.O_RDONLY | Descriptors.O_APPEND | Descriptors.O_NONBLOCK | Descriptors.O_CLOEXEC;

    private static final int CAPACITY = 0;
    private static final int REPLY = CAPACITY + Integer.BYTES;
    private static final int BODY = REPLY + Integer.BYTES;

    private static final int DEVICE_ID = BODY;
    private static final int SUBSYSTEM_ID = DEVICE_ID + 2 * Short.BYTES;
    private static final int BUS_SLOT_FUNCTION = SUBSYSTEM_ID + 2 * Short.BYTES;
    private static final int DOMAIN = BUS_SLOT_FUNCTION + 2 * Short.BYTES;
    private static final int DEVICE_END = DOMAIN + 2 * Short.BYTES;

    private static final int INTERFACE_VERSION = BODY;
    private static final int RELEASE = INTERFACE_VERSION + Integer.BYTES;
    private static final int DRIVER_END = RELEASE + 4;

    private static final Request DEVICE_INFO = new Request("GET_DEVICE_INFO", 0xFA00, DEVICE_END, DEVICE_END);
    private static final Request DRIVER_INFO = new Request("GET_DRIVER_INFO", 0xFA05, DRIVER_END, RELEASE);

    private final SymbolLookup library;
    private @Nullable Calls calls;

    private record Request(String name, long number, int bufferBytes, int requiredBytes) {}

    private record Calls(Descriptors descriptors, NativeFunction ioctl) {}

    /** Nothing is linked before the first {@link #describe}, so a host without cards never pays for linking. */
    public NativeDriver(SymbolLookup library) {
        this.library = library;
    }

    /** The driver behind the process's own C library. */
    public static Driver system() {
        return new NativeDriver(name -> NativeFunction.libc().find(name));
    }

    @Override
    public NodeInfo describe(Path node) throws IOException {
        Calls linked = link();
        int fd = linked.descriptors().open(node, POWER_NEUTRAL);
        try (Arena arena = Arena.ofConfined()) {
            ByteBuffer device = query(linked.ioctl(), arena, node, fd, DEVICE_INFO);
            ByteBuffer driver = query(linked.ioctl(), arena, node, fd, DRIVER_INFO);
            return new NodeInfo(
                    pciId(device, DEVICE_ID),
                    pciId(device, SUBSYSTEM_ID),
                    pciAddress(device),
                    Integer.toUnsignedLong(driver.getInt(INTERFACE_VERSION)),
                    release(driver));
        } finally {
            linked.descriptors().close(fd);
        }
    }

    private synchronized Calls link() {
        if (calls == null) {
            calls = new Calls(
                    new Descriptors(library),
                    new NativeFunction(
                            library,
                            "ioctl",
                            FunctionDescriptor.of(JAVA_INT, JAVA_INT, JAVA_LONG, ADDRESS),
                            Linker.Option.firstVariadicArg(2)));
        }
        return calls;
    }

    private static ByteBuffer query(NativeFunction ioctl, Arena arena, Path node, int fd, Request request)
            throws IOException {
        MemorySegment buffer = arena.allocate(request.bufferBytes, Integer.BYTES);
        // The driver zeroes as many bytes as this field says, so it must not exceed the allocation.
        buffer.set(JAVA_INT, CAPACITY, request.bufferBytes - REPLY);
        ioctl.call(request.name + " on " + node, (handle, state) ->
                (int) handle.invokeExact(state, fd, request.number, buffer));
        ByteBuffer answer = buffer.asByteBuffer().order(ByteOrder.LITTLE_ENDIAN);
        if (REPLY + Integer.toUnsignedLong(answer.getInt(REPLY)) < request.requiredBytes) {
            throw new IOException(node + " gave too short an answer to " + request.name + ": update tt-kmd");
        }
        return answer;
    }

    private static String pciId(ByteBuffer answer, int offset) {
        return "%04x:%04x".formatted((int) answer.getChar(offset), (int) answer.getChar(offset + Short.BYTES));
    }

    private static String pciAddress(ByteBuffer device) {
        int packed = device.getChar(BUS_SLOT_FUNCTION);
        return "%04x:%02x:%02x.%x".formatted((int) device.getChar(DOMAIN), packed >> 8, (packed >> 3) & 31, packed & 7);
    }

    private static Optional<String> release(ByteBuffer driver) {
        if (REPLY + Integer.toUnsignedLong(driver.getInt(REPLY)) < DRIVER_END) {
            return Optional.empty();
        }
        return Optional.of(Byte.toUnsignedInt(driver.get(RELEASE)) + "." + Byte.toUnsignedInt(driver.get(RELEASE + 1))
                + "." + Byte.toUnsignedInt(driver.get(RELEASE + 2)));
    }
}
