package io.ttcensus.census.model;

import io.ttcensus.census.model.text.Names;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * One of an op's tensors, in ttnn's terms.
 *
 * @param w with {@code z}, {@code y} and {@code x}, its padded shape
 * @param type such as BFLOAT16
 * @param layout TILE or ROW_MAJOR
 * @param memory such as DRAM_INTERLEAVED or L1_WIDTH_SHARDED
 * @param logicalY with {@code logicalX}, how much of the last two sides holds data
 */
public record Tensor(
        long w, long z, long y, long x, String type, String layout, String memory, long logicalY, long logicalX) {
    public static final int TILE_SIDE = 32;

    private static final Pattern TEXT = Pattern.compile("(\\d{1,10}(?:x\\d{1,10}){0,7}):(\\w*):(\\w*):(\\w*)");
    private static final Pattern NOT_A_WORD = Pattern.compile("\\W");
    private static final int MAX_WORD_BYTES = 32;

    private static final Map<String, String> SHORT_TYPES =
            Map.of("FLOAT32", "FP32", "BFLOAT16", "BF16", "BFLOAT8_B", "BFP8", "BFLOAT4_B", "BFP4");

    /** A tensor without padding, or whose padding is not known. */
    public Tensor(long w, long z, long y, long x, String type, String layout, String memory) {
        this(w, z, y, x, type, layout, memory, y, x);
    }

    /** A size that cannot be right is ignored. */
    public Tensor withLogical(long rows, long columns) {
        long keptY = rows > 0 && rows < y ? rows : y;
        long keptX = columns > 0 && columns < x ? columns : x;
        return keptY == logicalY && keptX == logicalX
                ? this
                : new Tensor(w, z, y, x, type, layout, memory, keptY, keptX);
    }

    public Tensor withoutLogical() {
        return withLogical(y, x);
    }

    public boolean isPadded() {
        return logicalY < y || logicalX < x;
    }

    /** The share of its size that its data would need if it were packed, in at least one row of tiles. */
    public double neededShare() {
        double packed = Math.ceil((double) w * z * logicalY * logicalX / (TILE_SIDE * TILE_SIDE));
        return isPadded() && tiles() > 0
                ? Math.min(1, Math.max(packed, (double) Math.ceilDiv(logicalX, TILE_SIDE)) / tiles())
                : 1;
    }

    public long batch() {
        return w * z;
    }

    /** "1×5120 (padded to 32×5120)". The first is the shape that the model's code has. */
    public String labelledShape() {
        return isPadded() ? leadingSides() + logicalY + "×" + logicalX + " (padded to " + shape() + ")" : shape();
    }

    /** For a source that gives only a tensor's type and perhaps its memory. Its sides are all 0. */
    public static Tensor withoutShape(String type, String memory) {
        return new Tensor(0, 0, 0, 0, type, "", memory);
    }

    public Tensor withShape(long batch, long rows, long columns) {
        return new Tensor(1, batch, rows, columns, type, layout, memory);
    }

    public boolean hasShape() {
        return w > 0 || z > 0 || y > 0 || x > 0;
    }

    /** Turns any text into a single word that a spec can hold. */
    public static String word(String text) {
        return text.isEmpty()
                ? ""
                : Names.cut(NOT_A_WORD.matcher(text.toUpperCase(Locale.ROOT)).replaceAll("_"), MAX_WORD_BYTES);
    }

    /** Reads {@code 32x4096:BFLOAT16:TILE:DRAM_INTERLEAVED}. Dimensions beyond four are multiplied into the first. */
    static Optional<Tensor> parse(String text) {
        Matcher parts = TEXT.matcher(text);
        if (!parts.matches()) {
            return Optional.empty();
        }
        String[] given = parts.group(1).split("x", -1);
        double[] sides = {1, 1, 1, 1};
        for (int i = 0; i < given.length; i++) {
            sides[Math.max(0, sides.length - given.length + i)] *= Long.parseLong(given[i]);
        }
        return Optional.of(new Tensor(
                (long) sides[0],
                (long) sides[1],
                (long) sides[2],
                (long) sides[3],
                word(parts.group(2)),
                word(parts.group(3)),
                word(parts.group(4))));
    }

    @Override
    public String toString() {
        return w + "x" + z + "x" + y + "x" + x + ":" + type + ":" + layout + ":" + memory;
    }

    /** A double, because a shape may be far too large for a key. It is exact wherever it fits one. */
    public double tiles() {
        return (double) w * z * Math.ceilDiv(y, TILE_SIDE) * Math.ceilDiv(x, TILE_SIDE);
    }

    public double rows() {
        return (double) w * z * y;
    }

    /** Whether its size and its memory are both known. */
    public boolean isKnown() {
        return hasShape() && !Double.isNaN(rowBytes()) && (isInDram() || memory.startsWith("L1"));
    }

    /** It must be {@link #isKnown known}. */
    public double bytes() {
        return rows() * rowBytes();
    }

    /** NaN for an unknown type. A block type has an exponent byte for every 16 values. */
    public double rowBytes() {
        double bytesPerValue = switch (type) {
            case "FLOAT32", "UINT32", "INT32" -> 4;
            case "BFLOAT16", "UINT16" -> 2;
            case "UINT8", "INT8", "FP8_E4M3" -> 1;
            case "BFLOAT8_B" -> 1088 / 1024.0;
            case "BFLOAT4_B" -> 576 / 1024.0;
            default -> Double.NaN;
        };
        return (double) x * bytesPerValue;
    }

    public boolean isInDram() {
        return memory.startsWith("DRAM");
    }

    public boolean isSharded() {
        return memory.endsWith("SHARDED");
    }

    public boolean isRowMajor() {
        return layout.equals("ROW_MAJOR");
    }

    public Tensor withType(String other) {
        return new Tensor(w, z, y, x, other, layout, memory, logicalY, logicalX);
    }

    /** "32×4096", without leading ones. */
    public String shape() {
        return !hasShape() ? "" : leadingSides() + y + "×" + x;
    }

    private String leadingSides() {
        return (w > 1 ? w + "×" : "") + (w > 1 || z > 1 ? z + "×" : "");
    }

    public String shortType() {
        return SHORT_TYPES.getOrDefault(type, type);
    }

    /** "32×4096 BF16". */
    public String label() {
        return (labelledShape() + " " + shortType()).strip() + (isRowMajor() ? " row-major" : "");
    }

    /** "DRAM", "L1" or "L1 sharded". */
    public String place() {
        return store() + (isSharded() ? " sharded" : "");
    }

    /** "DRAM" or "L1". */
    public String store() {
        return memory.split("_", 2)[0];
    }
}
