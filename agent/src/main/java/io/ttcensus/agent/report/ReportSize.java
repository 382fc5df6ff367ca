package io.ttcensus.agent.report;

import io.ttcensus.agent.io.BadInputException;
import io.ttcensus.agent.io.Heap;
import io.ttcensus.agent.io.TextFile;
import java.io.FilterReader;
import java.io.IOException;
import java.io.Reader;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;

/** Refuses a report that would not fit in the heap, before the JVM spends minutes finding that out. */
public final class ReportSize {
    private static final long MAX_CHARS = 256L << 20;

    /** The counts take somewhat more memory than their JSON, and diff holds two reports. */
    private static final int HEAP_SHARES = 4;

    private ReportSize() {}

    /** Without white space, so that it does not matter how a report is indented. */
    private static long mostChars() {
        return Heap.mostBytes() / HEAP_SHARES;
    }

    /** For a report of this length without white space. */
    public static void check(long chars, String name) {
        if (chars > MAX_CHARS) {
            throw tooLong(name);
        }
        if (chars > mostChars()) {
            throw new BadInputException(
                    name + " is too large: a heap of " + (Heap.mostBytes() >> 20) + " MiB takes a report of "
                            + (mostChars() >> 20) + " MiB, not counting white space: " + Heap.REMEDY);
        }
    }

    /** A file that may be too large is counted first, which is far quicker than parsing up to the limit. */
    public static void check(Path file) throws IOException {
        if (Files.isRegularFile(file) && Files.size(file) > Math.min(mostChars(), MAX_CHARS)) {
            try (TextFile text = TextFile.open(file, _ -> {})) {
                limited(text.from(0), file.toString()).transferTo(Writer.nullWriter());
            }
        }
    }

    static Reader limited(Reader text, String name) {
        return new FilterReader(text) {
            private long all;
            private long nonBlank;

            @Override
            public int read(char[] buffer, int start, int length) throws IOException {
                int count = text.read(buffer, start, length);
                for (int i = start; i < start + count; i++) {
                    nonBlank += buffer[i] > ' ' ? 1 : 0;
                }
                check(nonBlank, name);
                all += Math.max(count, 0);
                if (all > MAX_CHARS) {
                    throw tooLong(name);
                }
                return count;
            }
        };
    }

    private static BadInputException tooLong(String name) {
        return new BadInputException(name + " is too large: a report may have " + (MAX_CHARS >> 20)
                + " MiB: record fewer workloads at a time, as \"ttcensus run\" does");
    }
}
