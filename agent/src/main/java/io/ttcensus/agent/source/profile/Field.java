package io.ttcensus.agent.source.profile;

import java.nio.charset.StandardCharsets;

/** One column's cell in the current line, without the space around it. Text is made of it only on demand. */
final class Field {
    private byte[] utf8 = new byte[0];
    private int start;
    private int length;

    void clear() {
        length = 0;
    }

    /** The bytes are not copied, so they must stay as they are until the next line begins. */
    void set(byte[] bytes, int from, int to) {
        utf8 = bytes;
        start = from;
        length = to - from;
        if (from < to && !(isPlain(bytes[from]) && isPlain(bytes[to - 1]))) {
            trim();
        }
    }

    String text() {
        return isEmpty() ? "" : new String(utf8, start, length, StandardCharsets.UTF_8);
    }

    boolean isEmpty() {
        return length == 0;
    }

    int byteCount() {
        return length;
    }

    /** {@code offset} must be below {@link #byteCount}. */
    byte byteAt(int offset) {
        return utf8[start + offset];
    }

    private void trim() {
        utf8 = text().replace('\u00a0', ' ')
                .replace('\u202f', ' ')
                .replace("\u200b", "")
                .replace("\ufeff", "")
                .strip()
                .getBytes(StandardCharsets.UTF_8);
        start = 0;
        length = utf8.length;
    }

    private static boolean isPlain(byte character) {
        return character > ' ' && character < 0x7f;
    }
}
