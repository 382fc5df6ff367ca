package io.ttcensus.agent.cli;

import io.ttcensus.agent.io.ListenAddress;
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
import java.util.Map;
import java.util.Optional;
import java.util.function.IntPredicate;

/** A command's streams and environment. Results go to {@code out}, and everything else to {@code err}. */
public record Console(PrintWriter out, PrintWriter err, Map<String, String> environment, IntPredicate isTerminal) {
    /** In UTF-8 whatever the locale, since JSON must be and the tables say µs. */
    static Console system() {
        return new Console(
                writer(FileDescriptor.out),
                writer(FileDescriptor.err),
                System.getenv(),
                descriptor -> leadsTo(descriptor, "/dev/(pts/|tty).*"));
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

    /** The address that an agent started from here would listen on. */
    String localAgent() {
        return variable("TTCENSUS_LISTEN").orElse(ListenAddress.DEFAULT);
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
