package io.ttcensus.bindings.posix;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Starts and waits for programs as a shell does. {@link ProcessBuilder} would close every file descriptor above 2,
 * reorder the environment, and hide whether a signal ended the program.
 */
public final class Processes {
    private static final int ENOEXEC = 8;
    private static final int SIGCHLD = 17;
    private static final int PR_SET_CHILD_SUBREAPER = 36;
    private static final int POSIX_SPAWN_SETSIGMASK = 8;
    private static final int ANY_CHILD = -1;
    private static final int WNOHANG = 1;
    private static final int SIGNAL_BITS = 0x7F;

    /** More than a C library needs for posix_spawnattr_t or posix_spawn_file_actions_t. */
    private static final int OPAQUE_BYTES = 1024;

    private static final NativeFunction SPAWN =
            function("posix_spawnp", ADDRESS, ADDRESS, ADDRESS, ADDRESS, ADDRESS, ADDRESS);
    private static final NativeFunction INIT_ACTIONS = function("posix_spawn_file_actions_init", ADDRESS);
    private static final NativeFunction ADD_CLOSE = function("posix_spawn_file_actions_addclose", ADDRESS, JAVA_INT);
    private static final NativeFunction ADD_DUP2 =
            function("posix_spawn_file_actions_adddup2", ADDRESS, JAVA_INT, JAVA_INT);
    private static final NativeFunction DESTROY_ACTIONS = function("posix_spawn_file_actions_destroy", ADDRESS);
    private static final NativeFunction INIT_ATTRIBUTES = function("posix_spawnattr_init", ADDRESS);
    private static final NativeFunction SET_FLAGS = function("posix_spawnattr_setflags", ADDRESS, JAVA_INT);
    private static final NativeFunction WAITPID = function("waitpid", JAVA_INT, ADDRESS, JAVA_INT);

    private Processes() {}

    /**
     * How a process ended.
     *
     * @param status as a shell gives it: 128 plus the signal's number if one ended the process
     * @param signal that signal, if it is one that {@link Signal} has
     */
    public record Exit(int status, Optional<Signal> signal) {}

    /** Makes this process the parent of any descendant whose own parent exits, and able to wait for all its children. */
    public static void adoptOrphans() {
        NativeFunction prctl = new NativeFunction(
                NativeFunction.libc(),
                "prctl",
                FunctionDescriptor.of(JAVA_INT, JAVA_INT, JAVA_LONG),
                Linker.Option.firstVariadicArg(1));
        try {
            prctl.call("subreaper", (handle, state) -> (int) handle.invokeExact(state, PR_SET_CHILD_SUBREAPER, 1L));
        } catch (ErrnoException e) {
            throw new UncheckedIOException(e);
        }
        Signal.restoreDefault(SIGCHLD);
    }

    /**
     * Starts a program with no signal blocked, and returns its pid. A script without a {@code #!} line is run by sh.
     *
     * @param descriptors the file descriptors that it inherits
     * @param outputToStderr whether its standard output is this process's standard error
     */
    public static int start(
            List<String> command, Environment environment, Set<Integer> descriptors, boolean outputToStderr)
            throws IOException {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment actions = arena.allocate(OPAQUE_BYTES, Long.BYTES);
            INIT_ACTIONS.callForErrno("", (handle, state) -> (int) handle.invokeExact(state, actions));
            try (Stream<Path> open = Files.list(Path.of("/proc/self/fd"))) {
                if (outputToStderr) {
                    ADD_DUP2.callForErrno(2, (handle, state) -> (int) handle.invokeExact(state, actions, 2, 1));
                }
                for (Path link : open.toList()) {
                    int fd = Integer.parseInt(String.valueOf(link.getFileName()));
                    if (!descriptors.contains(fd)) {
                        ADD_CLOSE.callForErrno(fd, (handle, state) -> (int) handle.invokeExact(state, actions, fd));
                    }
                }
                return spawn(arena, command, environment, actions);
            } finally {
                DESTROY_ACTIONS.callForErrno("", (handle, state) -> (int) handle.invokeExact(state, actions));
            }
        }
    }

    /** Waits for this child to exit, and meanwhile reaps every other child that does. */
    public static Exit waitFor(int pid) {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment word = arena.allocate(JAVA_INT);
            long ended;
            do {
                ended = WAITPID.call(pid, (handle, state) -> (int) handle.invokeExact(state, ANY_CHILD, word, 0));
            } while (ended != pid);
            int signal = word.get(JAVA_INT, 0) & SIGNAL_BITS;
            int status = signal == 0 ? word.get(JAVA_INT, 0) >> Byte.SIZE : 128 + signal;
            return new Exit(status, Signal.numbered(signal));
        } catch (ErrnoException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Reaps this child if it has exited. */
    public static void reap(ProcessHandle child) {
        int pid = (int) child.pid();
        try {
            WAITPID.call(pid, (handle, state) -> (int) handle.invokeExact(state, pid, MemorySegment.NULL, WNOHANG));
        } catch (ErrnoException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static int spawn(Arena arena, List<String> command, Environment environment, MemorySegment actions)
            throws ErrnoException {
        MemorySegment attributes = arena.allocate(OPAQUE_BYTES, Long.BYTES);
        INIT_ATTRIBUTES.callForErrno("", (handle, state) -> (int) handle.invokeExact(state, attributes));
        SET_FLAGS.callForErrno(
                "", (handle, state) -> (int) handle.invokeExact(state, attributes, POSIX_SPAWN_SETSIGMASK));
        List<byte[]> words =
                command.stream().map(word -> word.getBytes(Environment.TEXT)).toList();
        MemorySegment argv = strings(arena, words);
        MemorySegment envp = strings(arena, environment.entries());
        MemorySegment name = argv.get(ADDRESS, 0);
        MemorySegment pid = arena.allocate(JAVA_INT);
        try {
            SPAWN.callForErrno(command.getFirst(), (handle, state) ->
                    (int) handle.invokeExact(state, pid, name, actions, attributes, argv, envp));
            return pid.get(JAVA_INT, 0);
        } catch (ErrnoException e) {
            if (e.errno() != ENOEXEC) {
                throw e;
            }
            Path script = Executable.find(command.getFirst(), environment.toMap())
                    .orElseThrow(() -> e)
                    .file();
            Stream<String> shell = Stream.of("/bin/sh", script.toString());
            return spawn(arena, Stream.concat(shell, command.stream().skip(1)).toList(), environment, actions);
        }
    }

    /** An array of C strings that ends with a null pointer. */
    private static MemorySegment strings(Arena arena, List<byte[]> strings) {
        MemorySegment array = arena.allocate(ADDRESS, strings.size() + 1L);
        for (int i = 0; i < strings.size(); i++) {
            byte[] string = strings.get(i);
            array.setAtIndex(ADDRESS, i, arena.allocateFrom(JAVA_BYTE, Arrays.copyOf(string, string.length + 1)));
        }
        return array;
    }

    private static NativeFunction function(String name, MemoryLayout... parameters) {
        return new NativeFunction(NativeFunction.libc(), name, FunctionDescriptor.of(JAVA_INT, parameters));
    }
}
