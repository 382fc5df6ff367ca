package io.ttcensus.agent.export.prometheus;

import java.nio.charset.StandardCharsets;
import java.util.Arrays;

/** A growing buffer of the pieces that an exposition is made of, in UTF-8. */
final class Text {
    /** From here on Java writes a double with an exponent. */
    private static final double LEAST_WITH_EXPONENT = 1e7;

    private static final int MOST_DIGITS = 19;

    private byte[] bytes = new byte[256];
    private int length;

    void clear() {
        length = 0;
    }

    byte[] toBytes() {
        return Arrays.copyOf(bytes, length);
    }

    Text add(byte[] piece) {
        reserve(piece.length);
        System.arraycopy(piece, 0, bytes, length, piece.length);
        length += piece.length;
        return this;
    }

    Text add(String piece) {
        return add(piece.getBytes(StandardCharsets.UTF_8));
    }

    Text add(char ascii) {
        reserve(1);
        bytes[length++] = (byte) ascii;
        return this;
    }

    /** With the quotes, backslashes and line breaks that a label's value may hold escaped. */
    Text addEscaped(String value) {
        reserve(value.length());
        for (int i = 0; i < value.length(); i++) {
            char each = value.charAt(i);
            if (each > '~' || each == '\\' || each == '"' || each == '\n') {
                return add(value.replace("\\", "\\\\").replace("\"", "\\\"").replace("\n", "\\n"));
            }
            bytes[length + i] = (byte) each;
        }
        length += value.length();
        return this;
    }

    /** As {@link Double#toString} writes it. */
    Text addReal(double value) {
        boolean plainWhole = Double.compare(value, 0) >= 0 && value < LEAST_WITH_EXPONENT && value == (long) value;
        return plainWhole ? addCount((long) value).add('.').add('0') : add(Double.toString(value));
    }

    /** It must not be negative. */
    Text addCount(long count) {
        reserve(MOST_DIGITS);
        for (long rest = count; rest >= 10; rest /= 10) {
            length++;
        }
        int at = length++;
        long rest = count;
        do {
            bytes[at--] = (byte) ('0' + rest % 10);
            rest /= 10;
        } while (rest > 0);
        return this;
    }

    private void reserve(int more) {
        if (more > bytes.length - length) {
            bytes = Arrays.copyOf(bytes, Math.addExact(length + more, length / 2));
        }
    }
}
