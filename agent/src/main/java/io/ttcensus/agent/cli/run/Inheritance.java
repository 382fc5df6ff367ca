package io.ttcensus.agent.cli.run;

import io.ttcensus.bindings.posix.Environment;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The environment and the file descriptors that the user gave ttcensus. The launcher's shell and the JVM have changed
 * both since, so launch.sh passes on the originals.
 */
final class Inheritance {
    private final byte[] environment;

    /** The launcher's environment comes through a pipe, so it can be read only once. */
    Inheritance() {
        try {
            environment = Files.readAllBytes(Path.of(System.getProperty("ttcensus.environment", "/proc/self/environ")));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    Environment environment() {
        return Environment.parse(environment);
    }

    Set<Integer> descriptors() {
        return Stream.of(System.getProperty("ttcensus.descriptors", "0,1,2").split(",", -1))
                .filter(number -> !number.isEmpty())
                .map(Integer::valueOf)
                .collect(Collectors.toSet());
    }
}
