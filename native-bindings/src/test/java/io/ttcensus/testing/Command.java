package io.ttcensus.testing;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/**
 * A real process whose output is kept. It inherits none of the probe's variables, and no ignored or blocked signal: under
 * {@code nohup}, or in a shell's background job, the tests themselves start with some signals ignored.
 */
public final class Command {
    private static final Duration EXIT_TIMEOUT = Duration.ofSeconds(100);

    /** JVM options that save processor time in a short run. Skipping bytecode verification saves a tenth. */
    private static final List<String> QUICK_START = List.of(
            "-XX:+UseSerialGC",
            "-XX:TieredStopAtLevel=1",
            "-XX:-UsePerfData",
            "-XX:+UnlockDiagnosticVMOptions",
            "-XX:-BytecodeVerificationRemote");

    static {
        // A test that times out is abandoned, and does not close its processes.
        Runtime.getRuntime()
                .addShutdownHook(new Thread(
                        () -> ProcessHandle.current().descendants().forEach(ProcessHandle::destroyForcibly)));
    }

    private final List<String> words;
    private final ProcessBuilder builder;

    private Command(List<String> words) {
        this.words = words;
        builder = new ProcessBuilder(
                flatten(List.of("env", "--default-signal", words)).toList());
        builder.environment().keySet().removeIf(name -> name.startsWith("TTCENSUS_") || name.startsWith("PN_TT_"));
        // Tests that run side by side really wait for a CPU. One that needs this figure plants it.
        builder.environment().put("TTCENSUS_SCHEDSTAT", "/dev/null");
    }

    /** A collection among the words is replaced by its elements. */
    public static Command of(Object... words) {
        return new Command(flatten(Arrays.asList(words)).toList());
    }

    private static Stream<String> flatten(Object word) {
        return word instanceof Collection<?> many
                ? many.stream().flatMap(Command::flatten)
                : Stream.of(word.toString());
    }

    /** A JVM that runs a class of the tests' own class path. */
    public static Command java(Class<?> main, Object... arguments) {
        return java(List.of(), main, arguments);
    }

    public static Command java(List<String> jvmOptions, Class<?> main, Object... arguments) {
        return of(javaWords(jvmOptions, main), Arrays.asList(arguments));
    }

    /** The words that start such a JVM, for a command that starts another. */
    public static List<Object> javaWords(List<String> jvmOptions, Class<?> main) {
        return List.of(
                Path.of(System.getProperty("java.home"), "bin", "java"),
                "--enable-native-access=ALL-UNNAMED",
                QUICK_START,
                jvmOptions,
                List.of("-cp", System.getProperty("java.class.path"), main.getName()));
    }

    public List<String> words() {
        return words;
    }

    public Command env(String name, Object value) {
        builder.environment().put(name, value.toString());
        return this;
    }

    public Command in(Path directory) {
        builder.directory(directory.toFile());
        return this;
    }

    public Running start() {
        try {
            Path out = Files.createTempFile("ttcensus-test", ".out");
            Path err = Files.createTempFile("ttcensus-test", ".err");
            out.toFile().deleteOnExit();
            err.toFile().deleteOnExit();
            builder.redirectOutput(out.toFile()).redirectError(err.toFile());
            return new Running(builder.start(), out, err);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Runs to the end with nothing on standard input. */
    public Result run() {
        try (Running running = start()) {
            return running.finish();
        }
    }

    public record Result(int status, String out, String err) {
        public Result succeeded() {
            assertThat(status)
                    .as("exit status; stderr: %s%nstdout: %s", err, out)
                    .isZero();
            return this;
        }
    }

    /** Closing kills the process if it still runs. */
    public record Running(Process process, Path outFile, Path errFile) implements AutoCloseable {
        public String out() {
            return read(outFile);
        }

        public String err() {
            return read(errFile);
        }

        public Running send(String input) {
            try {
                process.getOutputStream().write(input.getBytes(StandardCharsets.UTF_8));
                process.getOutputStream().flush();
                return this;
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }

        public void signal(String name) {
            of("bash", "-c", "kill -s \"$0\" \"$1\"", name, process.pid()).run().succeeded();
        }

        /** Closes standard input and waits for the exit. */
        public Result finish() {
            try {
                process.getOutputStream().close();
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
            return awaitExit();
        }

        /** Waits for the exit, with standard input left open. */
        public Result awaitExit() {
            try {
                assertThat(process.waitFor(EXIT_TIMEOUT))
                        .as(() -> "exits; stderr: " + err())
                        .isTrue();
                return new Result(process.exitValue(), out(), err());
            } catch (InterruptedException e) {
                throw new IllegalStateException(e);
            }
        }

        @Override
        public void close() {
            process.destroyForcibly()
                    .onExit()
                    .orTimeout(EXIT_TIMEOUT.toSeconds(), TimeUnit.SECONDS)
                    .join();
        }

        private static String read(Path file) {
            try {
                return new String(Files.readAllBytes(file), StandardCharsets.UTF_8);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
    }
}
