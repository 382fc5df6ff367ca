package io.ttcensus.testing;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;

/** The C program {@code script.c}, compiled together with the probe in one of several ways. */
public enum Script {
    PLAIN("-O2"),
    SANITIZED("-O1", "-g", "-fsanitize=address,undefined", "-fno-sanitize-recover=all"),
    FAST_MATH("-O2", "-ffast-math");

    private final List<String> flags;
    private Path program;

    Script(String... flags) {
        this.flags = List.of(flags);
    }

    /** Compiles C with the project's warnings into a file that is removed at exit. */
    public static Path compile(Object... arguments) {
        try {
            Path program = Files.createTempFile("ttcensus-test", "");
            program.toFile().deleteOnExit();
            Path sources = TestData.project("native-bindings/src/main/c");
            Command.of(
                            List.of("cc", "-std=gnu11", "-Wall", "-Wextra", "-Werror", "-D_GNU_SOURCE", "-pthread"),
                            List.of("-I", sources.resolve("include"), "-I", sources.resolve("probe"), "-o", program),
                            List.of(arguments))
                    .run()
                    .succeeded();
            return program;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Compiled once for all the test JVMs of all modules, and again whenever a source or a flag changes. */
    public synchronized Path program() {
        if (program == null) {
            try {
                program = compileOnce();
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
        return program;
    }

    private Path compileOnce() throws IOException {
        List<Path> sources = new ArrayList<>(List.of(TestData.project("native-bindings/src/test/c/script.c")));
        for (String folder : List.of("include", "probe")) {
            try (Stream<Path> files = Files.walk(TestData.project("native-bindings/src/main/c/" + folder))) {
                files.filter(Files::isRegularFile).sorted().forEach(sources::add);
            }
        }
        StringBuilder inputs = new StringBuilder(flags.toString());
        for (Path source : sources) {
            inputs.append(Files.readString(source));
        }
        Path folder = Files.createDirectories(TestData.project("native-bindings/target/test-programs/"
                + UUID.nameUUIDFromBytes(inputs.toString().getBytes(StandardCharsets.UTF_8))));
        Path compiled = folder.resolve("script");
        try (FileChannel lock = FileChannel.open(folder.resolve("lock"), CREATE, WRITE)) {
            lock.lock();
            if (!Files.exists(compiled)) {
                sources.removeIf(source -> !source.toString().endsWith(".c"));
                Files.move(compile(flags, sources), compiled);
            }
        }
        return compiled;
    }

    /** Records into {@code segments} under the workload "w". Each variable is written {@code NAME=value}. */
    public Command.Running start(Path segments, String... variables) {
        // Without address randomisation, which older sanitizers cannot live with on newer kernels.
        Command command = this == SANITIZED ? Command.of("setarch", "-R", program()) : Command.of(program());
        command.env("TTCENSUS_DIR", segments).env("TTCENSUS_WORKLOAD", "w");
        for (String variable : variables) {
            command.env(variable.split("=", 2)[0], variable.split("=", 2)[1]);
        }
        return command.start();
    }

    public Command.Result run(Path segments, String lines, String... variables) {
        try (Command.Running running = start(segments, variables)) {
            return running.send(lines).finish().succeeded();
        }
    }

    /** Sends lines to a running script and waits until it has executed them. */
    public static void tell(Command.Running running, String lines) {
        String mark = UUID.randomUUID().toString();
        running.send(lines + "say " + mark + "\n");
        await().pollInterval(Duration.ofMillis(10))
                .atMost(Duration.ofSeconds(60))
                .until(() -> running.out().contains(mark));
    }
}
