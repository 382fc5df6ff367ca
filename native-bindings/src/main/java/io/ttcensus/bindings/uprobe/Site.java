package io.ttcensus.bindings.uprobe;

import java.nio.file.Path;
import java.util.List;

/**
 * A function's entry or return, and what to copy there.
 *
 * @param offset of the function's first instruction in the file
 * @param numbers the arguments to copy as integers, by their positions from 1
 * @param texts the arguments to copy as C strings
 */
public record Site(Path file, long offset, boolean onReturn, List<Integer> numbers, List<Integer> texts) {
    /** The position that means the function's result. */
    static final int RESULT = 0;

    public static Site entry(Path file, long offset, List<Integer> numbers, List<Integer> texts) {
        return new Site(file, offset, false, numbers, texts);
    }

    /** A return site, which copies only the result. */
    public static Site exit(Path file, long offset) {
        return new Site(file, offset, true, List.of(RESULT), List.of());
    }
}
