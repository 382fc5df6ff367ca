package io.ttcensus.census.model.text;

import java.nio.charset.StandardCharsets;

/** Truncates names for keys, and escapes them for printing. */
public final class Names {
    /** Replaces a name that is missing or empty, which a Prometheus label could not hold. */
    public static final String NONE = "-";

    private Names() {}

    /** Its length in UTF-8. */
    public static int bytes(String name) {
        return name.getBytes(StandardCharsets.UTF_8).length;
    }

    /** The longest prefix of {@code name} that has at most {@code maxBytes} of UTF-8 and splits no character. */
    public static String cut(String name, int maxBytes) {
        byte[] bytes = name.getBytes(StandardCharsets.UTF_8);
        int length = Math.min(bytes.length, maxBytes);
        while (length > 0 && length < bytes.length && (bytes[length] & 0xC0) == 0x80) {
            length--;
        }
        return length == 0 ? NONE : new String(bytes, 0, length, StandardCharsets.UTF_8);
    }

    /** The text on one line, with every character that a terminal would act on escaped. */
    public static String printable(String text) {
        StringBuilder out = new StringBuilder();
        text.codePoints().forEach(character -> {
            switch (Character.getType(character)) {
                case Character.CONTROL, Character.FORMAT, Character.LINE_SEPARATOR, Character.PARAGRAPH_SEPARATOR ->
                    out.append(character == '\n' ? "\\n" : "\\u%04x".formatted(character));
                default -> out.appendCodePoint(character);
            }
        });
        return out.toString();
    }
}
