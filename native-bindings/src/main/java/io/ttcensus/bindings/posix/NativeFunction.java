package io.ttcensus.bindings.posix;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_INT;

import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemoryLayout.PathElement;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.StructLayout;
import java.lang.foreign.SymbolLookup;
import java.lang.invoke.MethodHandle;
import java.util.Arrays;

/** A C function that returns a negative number on failure and leaves the cause in errno. */
@SuppressWarnings("restricted")
public final class NativeFunction {
    private static final StructLayout CALL_STATE = Linker.Option.captureStateLayout();
    private static final long ERRNO = CALL_STATE.byteOffset(PathElement.groupElement("errno"));

    private final String name;
    private final MethodHandle handle;

    /** One {@code invokeExact} of the handle, whose first argument is the call state. */
    @FunctionalInterface
    public interface Invocation {
        long invoke(MethodHandle handle, MemorySegment callState) throws Throwable;
    }

    public NativeFunction(SymbolLookup library, String name, FunctionDescriptor signature, Linker.Option... options) {
        Linker.Option[] withErrno = Arrays.copyOf(options, options.length + 1);
        withErrno[options.length] = Linker.Option.captureCallState("errno");
        this.name = name;
        this.handle = Linker.nativeLinker().downcallHandle(library.findOrThrow(name), signature, withErrno);
    }

    /** The process's own C library. */
    public static SymbolLookup libc() {
        return Linker.nativeLinker().defaultLookup();
    }

    /** Makes the call and returns its result. {@code subject} is named in the message of a failure. */
    public long call(Object subject, Invocation invocation) throws ErrnoException {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment callState = arena.allocate(CALL_STATE);
            long result = invocation.invoke(handle, callState);
            if (result >= 0) {
                return result;
            }
            int errno = callState.get(JAVA_INT, ERRNO);
            throw new ErrnoException(name + " " + subject + ": " + Messages.describe(errno), errno);
        } catch (ErrnoException | RuntimeException | Error e) {
            throw e;
        } catch (Throwable e) {
            throw new AssertionError("a downcall throws no checked exception", e);
        }
    }

    /** The same, for a function that returns 0 or the cause of its failure. */
    void callForErrno(Object subject, Invocation invocation) throws ErrnoException {
        call(subject, (function, callState) -> {
            int errno = (int) invocation.invoke(function, callState);
            callState.set(JAVA_INT, ERRNO, errno);
            return -errno;
        });
    }

    /** A class of its own, so that {@code strerror} is linked only after a failure. */
    private static final class Messages {
        private static final MethodHandle STRERROR = Linker.nativeLinker()
                .downcallHandle(libc().findOrThrow("strerror"), FunctionDescriptor.of(ADDRESS, JAVA_INT));

        static String describe(int errno) throws Throwable {
            MemorySegment text = (MemorySegment) STRERROR.invokeExact(errno);
            return text.reinterpret(Long.MAX_VALUE).getString(0);
        }
    }
}
