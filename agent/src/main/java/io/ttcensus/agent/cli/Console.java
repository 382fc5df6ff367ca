package io.ttcensus.agent.cli;

import io.ttcensus.agent.io.EnvironmentFile;
import io.ttcensus.agent.io.ListenAddress;
import io.ttcensus.agent.io.OptionalFiles;
import io.ttcensus.bindings.segment.SegmentDirectory;
import io.ttcensus.census.model.text.Names;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.IntPredicate;

/** A command's streams and environment. Results go to {@code out}, and everything else to {@code err}.
 *
 * @param serviceSettings the file of the installed service's variables, if there is one
 */
public record Console(
        PrintWriter out,
        PrintWriter err,
        Map<String, String> environment,
        IntPredicate isTerminal,
        Optional<Path> serviceSettings) {
    /** In UTF-8 whatever the locale, since JSON must be and the tables say µs. */
    static Console system() {
        return new Console(
                writer(FileDescriptor.out),
                writer(FileDescriptor.err),
                System.getenv(),
                descriptor -> leadsTo(descriptor, "/dev/(pts/|tty).*"),
                Optional.of(Path.of("/etc/default/ttcensus")).filter(Files::exists));
    }

    /** Adds the service's variables, where this environment has none of that name. */
    Console withServiceSettings() {
        if (serviceSettings.isEmpty()) {
            return this;
        }
        // The unit sets this one itself.
        Map<String, String> all = new HashMap<>(Map.of("TTCENSUS_STATE_DIR", "/var/lib/ttcensus"));
        all.putAll(
                EnvironmentFile.parse(OptionalFiles.text(serviceSettings.get()).orElse("")));
        environment.forEach((name, value) -> all.merge(name, value, (theirs, own) -> own.isEmpty() ? theirs : own));
        return new Console(out, err, all, isTerminal, serviceSettings);
    }

    /** Prints one line to stderr, with unprintable characters replaced. */
    void say(String message) {
        err.println("ttcensus: " + Names.printable(message));
        err.flush();
    }

    void print(String text) {
        out.print(text);
        out.flush();
    }

    /** Text that may be too long for memory. */
    interface Text {
        void writeTo(PrintWriter out) throws IOException;
    }

    void print(Text text) {
        try {
            text.writeTo(out);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        out.flush();
    }

    /** An empty variable is treated as unset. */
    Optional<String> variable(String name) {
        return Optional.ofNullable(environment.get(name)).filter(value -> !value.isEmpty());
    }

    /** The address of the service, or of an agent started from here. */
    String localAgent() {
        return withServiceSettings().variable("TTCENSUS_LISTEN").orElse(ListenAddress.DEFAULT);
    }

    /** USER:PASSWORD for an agent that requires them. It is not an option, since other users can see command lines. */
    Optional<String> credentials() {
        return variable("TTCENSUS_BASIC_AUTH");
    }

    /** Where a probe started from here would record. */
    Path segmentFolder() {
        return Path.of(variable("TTCENSUS_DIR").orElse(SegmentDirectory.DEFAULT));
    }

    private static PrintWriter writer(FileDescriptor descriptor) {
        return new PrintWriter(new FileOutputStream(descriptor), false, StandardCharsets.UTF_8);
    }

    static boolean leadsTo(int descriptor, String pattern) {
        try {
            return Files.readSymbolicLink(Path.of("/proc/self/fd/" + descriptor))
                    .toString()
                    .matches(pattern);
        } catch (IOException e) {
            return false;
        }
    }
}
