package io.ttcensus.probe;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.io.IOException;
import java.io.InputStream;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The C probe's functions. If the library cannot be loaded, one warning is printed and each function does nothing. */
@SuppressWarnings("restricted")
final class Library {
    private static final Optional<SymbolLookup> SYMBOLS = load();

    static final MethodHandle KEY_OF = returning(0, "ttc_key_of", JAVA_INT, ADDRESS, ADDRESS, JAVA_INT);
    static final MethodHandle KEY_WITHOUT_TILES = returning(0, "ttc_key_without_tiles", JAVA_INT, ADDRESS, ADDRESS);
    static final MethodHandle KEY_BATCHED = returning(0, "ttc_key_batched", JAVA_INT, JAVA_INT);
    static final MethodHandle KEY_DESCRIBED = returning(0, "ttc_key_described", JAVA_INT, ADDRESS);
    static final MethodHandle BATCH_DEPTH = returning(1, "ttc_batch_depth", ADDRESS);
    static final MethodHandle RECORD = returning(-1, "ttc_record", JAVA_INT, JAVA_DOUBLE);
    static final MethodHandle RECORD_RECOVERED =
            returning(-1, "ttc_record_recovered", JAVA_INT, JAVA_DOUBLE, JAVA_LONG);
    static final MethodHandle RECORD_AT = returning(-1, "ttc_record_at", JAVA_INT, JAVA_DOUBLE, JAVA_DOUBLE, JAVA_LONG);
    static final MethodHandle RECORD_FAILED =
            returning(-1, "ttc_record_failed", JAVA_INT, JAVA_DOUBLE, JAVA_DOUBLE, JAVA_LONG);
    static final MethodHandle SET_WORKLOAD = returning(0, "ttc_set_workload", ADDRESS, ADDRESS);
    static final MethodHandle SET_FACT = returning(-1, "ttc_set_fact", ADDRESS, ADDRESS);
    static final MethodHandle BEGIN = procedure("ttc_begin", ADDRESS, JAVA_INT);
    static final MethodHandle REARM = procedure("ttc_rearm", ADDRESS);
    static final MethodHandle END = procedure("ttc_end", ADDRESS);
    static final MethodHandle FAIL = procedure("ttc_fail", ADDRESS);
    static final MethodHandle CANCEL = procedure("ttc_cancel", ADDRESS);
    static final MethodHandle STEP = procedure("ttc_step", JAVA_INT);
    static final MethodHandle RECORD_STEP = procedure("ttc_record_step_busy", JAVA_INT, JAVA_DOUBLE, JAVA_DOUBLE);
    static final MethodHandle SET_REQUESTS = procedure("ttc_set_requests", JAVA_INT, JAVA_INT);
    static final MethodHandle STEP_BEGIN = procedure("ttc_step_begin", ADDRESS);
    static final MethodHandle STEP_END = procedure("ttc_step_end", ADDRESS, JAVA_INT, JAVA_DOUBLE, JAVA_DOUBLE);
    static final MethodHandle RECORD_TASK_STEP =
            procedure("ttc_record_task_step", JAVA_INT, JAVA_DOUBLE, JAVA_DOUBLE, JAVA_LONG);
    static final MethodHandle RECORD_LOST = procedure("ttc_record_lost", ADDRESS, JAVA_LONG);

    private Library() {}

    /** Calls a function that takes strings, and returns its result or 0. It boxes, so it is not for every sample. */
    static int call(MethodHandle function, @Nullable Object... arguments) {
        try (Arena arena = Arena.ofConfined()) {
            Object[] converted = Arrays.stream(arguments)
                    .map(each -> each instanceof String text ? arena.allocateFrom(text) : each)
                    .map(each -> each == null ? MemorySegment.NULL : each)
                    .toArray();
            return function.invokeWithArguments(converted) instanceof Integer result ? result : 0;
        } catch (Throwable e) {
            throw unexpected(e);
        }
    }

    /** Wraps what {@code invokeExact} throws. It declares {@code Throwable}, but a downcall throws nothing checked. */
    static RuntimeException unexpected(Throwable thrown) {
        if (thrown instanceof Error error) {
            throw error;
        }
        return new IllegalStateException("a call of the probe failed", thrown);
    }

    private static MethodHandle returning(int withoutLibrary, String name, MemoryLayout... parameters) {
        FunctionDescriptor signature = FunctionDescriptor.of(JAVA_INT, parameters);
        return link(name, signature)
                .orElseGet(() -> MethodHandles.dropArguments(
                        MethodHandles.constant(int.class, withoutLibrary),
                        0,
                        signature.toMethodType().parameterList()));
    }

    private static MethodHandle procedure(String name, MemoryLayout... parameters) {
        FunctionDescriptor signature = FunctionDescriptor.ofVoid(parameters);
        return link(name, signature).orElseGet(() -> MethodHandles.empty(signature.toMethodType()));
    }

    private static Optional<MethodHandle> link(String name, FunctionDescriptor signature) {
        return SYMBOLS.map(symbols -> Linker.nativeLinker().downcallHandle(symbols.findOrThrow(name), signature));
    }

    private static Optional<SymbolLookup> load() {
        try (InputStream bundled = Library.class.getResourceAsStream("sdk/lib/libttcensus.so")) {
            if (bundled == null) {
                throw new IOException("it is not in the jar");
            }
            Path copy = Files.createTempFile("libttcensus", ".so");
            try {
                Files.write(copy, bundled.readAllBytes());
                return Optional.of(SymbolLookup.libraryLookup(copy, Arena.global()));
            } finally {
                Files.delete(copy);
            }
        } catch (IOException | IllegalArgumentException | IllegalCallerException e) {
            System.err.println("ttcensus: not recording: cannot load the probe (" + e.getMessage() + "). It needs"
                    + " --enable-native-access=ALL-UNNAMED and a java.io.tmpdir that allows writing and executing");
            return Optional.empty();
        }
    }
}
