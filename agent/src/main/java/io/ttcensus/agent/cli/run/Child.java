package io.ttcensus.agent.cli.run;

import io.ttcensus.agent.io.BadInputException;
import io.ttcensus.agent.io.OptionalFiles;
import io.ttcensus.agent.io.Signals;
import io.ttcensus.bindings.posix.Signal;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Runs programs one after another, and passes this process's signals on to whichever is running. */
public final class Child {
    // Fields of /proc/PID/stat, counted from the one after the name.
    private static final int GROUP = 2;
    private static final int FOREGROUND_GROUP = 5;

    private @Nullable Process running;
    private Optional<Signal> ending = Optional.empty();

    public Child() {
        Signals.handle(List.of(Signal.values()), this::forward);
    }

    /** A program on this process's own streams, in the environment that the user gave. */
    public static ProcessBuilder of(List<String> command) {
        // Java has already put this character in the place of any bytes that it could not decode.
        if (command.stream().anyMatch(word -> word.contains("\uFFFD"))) {
            throw new BadInputException(
                    "an argument of " + command.getFirst()
                            + " is not valid text in this locale, and would be corrupted: set LC_ALL=C.UTF-8, or put the command in a script");
        }
        ProcessBuilder builder = new ProcessBuilder(command).inheritIO();
        String given = System.getProperty("ttcensus.givenLcAll");
        if (given != null) {
            builder.environment().compute("LC_ALL", (_, _) -> given.isEmpty() ? null : given);
        }
        return builder;
    }

    /** Returns its exit status, which is 128 plus the signal's number if one ended it. A piped stdout goes to stderr. */
    public int run(ProcessBuilder builder) {
        return run(builder, _ -> {});
    }

    /** The same, with {@code watcher} called on this thread as soon as the program has started. */
    public int run(ProcessBuilder builder, Consumer<Process> watcher) {
        Process process;
        synchronized (this) {
            if (ending.isPresent()) {
                return ending.get().exitStatus();
            }
            process = start(builder);
            running = process;
        }
        watcher.accept(process);
        try (InputStream piped = process.getInputStream()) {
            piped.transferTo(System.err);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return process.onExit().join().exitValue();
    }

    /** The signal that asked this process to end, if one has. */
    public synchronized Optional<Signal> ending() {
        return ending;
    }

    private static Process start(ProcessBuilder builder) {
        try {
            return builder.start();
        } catch (IOException e) {
            String reason = String.valueOf(e.getMessage())
                    .replaceFirst(".*error[=:] ?\\d+,? \\(?([^)]*).*", "$1")
                    .strip();
            throw new BadInputException(
                    "cannot start " + builder.command().getFirst() + " (" + reason + "): check its name and PATH");
        }
    }

    private synchronized void forward(Signal signal) {
        ending = signal == Signal.USR1 ? ending : Optional.of(signal);
        // Ctrl-C has already reached the whole foreground group, and a second SIGINT would abort the clean-up.
        if (running != null && !(signal == Signal.INT && isInTerminalsForeground())) {
            signal.sendTo(running.toHandle());
        }
    }

    private static boolean isInTerminalsForeground() {
        return OptionalFiles.text(Path.of("/proc/self/stat"))
                .map(stat -> stat.substring(stat.lastIndexOf(')') + 2).split(" ", -1))
                .filter(fields -> fields[GROUP].equals(fields[FOREGROUND_GROUP]))
                .isPresent();
    }
}
