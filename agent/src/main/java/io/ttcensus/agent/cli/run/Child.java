package io.ttcensus.agent.cli.run;

import io.ttcensus.agent.io.BadInputException;
import io.ttcensus.agent.io.OptionalFiles;
import io.ttcensus.agent.io.Signals;
import io.ttcensus.bindings.posix.Environment;
import io.ttcensus.bindings.posix.Processes;
import io.ttcensus.bindings.posix.Signal;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BiConsumer;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** Runs programs one after another as the user's shell would, and passes this process's signals on to them. */
public final class Child {
    // Fields of /proc/PID/stat, counted from the one after the name.
    private static final int GROUP = 2;
    private static final int FOREGROUND_GROUP = 5;

    /** Helpers, such as those of Python's multiprocessing, exit just after their program. */
    private static final Duration HELPERS_TIMEOUT = Duration.ofMillis(500);

    private static final Duration HELPERS_POLL = Duration.ofMillis(10);

    /** Ctrl-C reaches both processes, and the program may handle it and exit before Java reports it. */
    private static final Duration SIGNAL_LAG = Duration.ofMillis(50);

    private final Inheritance inheritance = new Inheritance();
    private volatile @Nullable ProcessHandle running;
    private long exitNanos = System.nanoTime();
    private Optional<Signal> ending = Optional.empty();
    private OptionalLong endingNanos = OptionalLong.empty();
    private Optional<Signal> fatal = Optional.empty();

    /** {@code outputToStderr} keeps this process's standard output for its own results. */
    public record Program(List<String> command, Environment environment, boolean outputToStderr) {}

    /**
     * How a program ended.
     *
     * @param status the exit status, which is 128 plus the signal's number if one ended the program
     * @param leftProcesses whether any process that the program started is still running
     * @param endedNanos when it was told to end, or else when it failed. It is empty if it finished by itself.
     */
    public record Exit(int status, boolean leftProcesses, OptionalLong endedNanos) {
        public static final Exit FINISHED = new Exit(0, false, OptionalLong.empty());
    }

    public Child() {
        Signals.handle(List.of(Signal.values()), this::forward);
        Processes.adoptOrphans();
    }

    /** A new copy of the environment that the user gave. */
    public Environment environment() {
        return inheritance.environment();
    }

    public Exit run(Program program) {
        return run(program, (_, _) -> {});
    }

    /** Calls {@code watcher} on this thread once the program has started, with a test of whether the run is over. */
    public Exit run(Program program, BiConsumer<Long, BooleanSupplier> watcher) {
        // Such as the tee of a shell's "> >(tee log)", or what an earlier program left.
        List<ProcessHandle> unrelated = ProcessHandle.current().children().toList();
        int pid;
        synchronized (this) {
            if (ending.isPresent()) {
                fatal = ending;
                return new Exit(ending.get().exitStatus(), false, endingNanos);
            }
            pid = start(program);
            running = ProcessHandle.of(pid).orElse(null);
        }
        CompletableFuture<Exit> exit = CompletableFuture.supplyAsync(
                () -> exitOf(waitFor(pid), unrelated), Thread.ofPlatform().daemon()::start);
        watcher.accept((long) pid, exit::isDone);
        return exit.join();
    }

    /** The signal that asked this process to end, if one has. */
    public synchronized Optional<Signal> ending() {
        return ending;
    }

    /** Ends this process by the signal that ended the program, or by a Ctrl-C that came after it. Otherwise it returns. */
    public synchronized void raiseFatalSignal() {
        fatal.ifPresent(Signal::raise);
    }

    private int start(Program program) {
        String name = program.command().getFirst();
        // Java has already put this character in the place of any bytes that it could not decode.
        if (program.command().stream().anyMatch(word -> word.contains("\uFFFD"))) {
            throw new BadInputException(
                    "an argument of " + name
                            + " is not valid text in this locale, and would be corrupted: set LC_ALL=C.UTF-8, or put the command in a script");
        }
        try {
            return Processes.start(
                    program.command(), program.environment(), inheritance.descriptors(), program.outputToStderr());
        } catch (IOException e) {
            String reason = BadInputException.reason(e).replaceFirst("(?s).*: ", "");
            throw new BadInputException("cannot start " + name + " (" + reason + "): check its name and PATH");
        }
    }

    private Exit exitOf(int status, List<ProcessHandle> unrelated) {
        OptionalLong endedNanos;
        synchronized (this) {
            endedNanos = endingNanos.isEmpty() && status != 0 ? OptionalLong.of(exitNanos) : endingNanos;
        }
        return new Exit(status, hasChildrenBesides(unrelated), endedNanos);
    }

    private int waitFor(int pid) {
        Processes.Exit exit = Processes.waitFor(pid);
        synchronized (this) {
            running = null;
            exitNanos = System.nanoTime();
            fatal = exit.signal();
        }
        return exit.status();
    }

    /** A child is listed until it is reaped, so a daemon is not missed while it passes from one fork to the next. */
    private static boolean hasChildrenBesides(List<ProcessHandle> unrelated) {
        long start = System.nanoTime();
        while (true) {
            List<ProcessHandle> left = ProcessHandle.current()
                    .children()
                    .filter(child -> !unrelated.contains(child))
                    .toList();
            if (left.isEmpty() || System.nanoTime() - start > HELPERS_TIMEOUT.toNanos()) {
                return !left.isEmpty();
            }
            LockSupport.parkNanos(HELPERS_POLL.toNanos());
            left.forEach(Processes::reap);
        }
    }

    private void forward(Signal signal) {
        // Ctrl-C has already reached a running program, and a second SIGINT would abort its clean-up. This is decided
        // before waiting for the lock, since a program that is still being started has missed it.
        boolean hasReachedProgram = running != null && signal == Signal.INT && isInTerminalsForeground();
        synchronized (this) {
            if (signal != Signal.USR1) {
                ending = Optional.of(signal);
                endingNanos = OptionalLong.of(System.nanoTime());
            }
            ProcessHandle program = running;
            if (program != null && !hasReachedProgram) {
                signal.sendTo(program);
            } else if (program == null
                    && signal == Signal.INT
                    && System.nanoTime() - exitNanos > SIGNAL_LAG.toNanos()) {
                fatal = ending;
            }
        }
    }

    private static boolean isInTerminalsForeground() {
        return OptionalFiles.text(Path.of("/proc/self/stat"))
                .map(stat -> stat.substring(stat.lastIndexOf(')') + 2).split(" ", -1))
                .filter(fields -> fields[GROUP].equals(fields[FOREGROUND_GROUP]))
                .isPresent();
    }
}
