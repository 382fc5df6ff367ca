package io.ttcensus.agent.source.card;

import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.Optional;
import java.util.OptionalLong;

/** Reads the kernel's one-line files. */
final class Attribute {
    /** What a 32-bit read gives where nothing answers on the bus. */
    static final long ALL_ONES = 0xFFFF_FFFFL;

    private static final int LINE_BYTES = 64;

    private Attribute() {}

    /** The line, or nothing if the file is absent or its read fails. */
    static Optional<String> text(Path file) {
        // A stream, and one read, because a channel costs several system calls more for each file.
        try (InputStream in = new FileInputStream(file.toFile())) {
            byte[] line = new byte[LINE_BYTES];
            int length = Math.max(0, in.read(line));
            return Optional.of(new String(line, 0, length, StandardCharsets.UTF_8).strip());
        } catch (IOException e) {
            return Optional.empty();
        }
    }

    /** The file's value, if it is an unsigned 32-bit number. */
    static OptionalLong number(Path file) {
        return parse(text(file).orElse(""));
    }

    static OptionalLong parse(String text) {
        try {
            return OptionalLong.of(Integer.toUnsignedLong(Integer.parseUnsignedInt(text)));
        } catch (NumberFormatException e) {
            return OptionalLong.empty();
        }
    }
}
