package io.ttcensus.bindings.uprobe;

import io.ttcensus.bindings.posix.OpenFile;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;

/**
 * Defines sites as the kernel's tracepoints, and decodes their records into hits. Every tracepoint costs a file
 * descriptor for each thread and CPU, so sites share one wherever their records have the same shape:
 *
 * <pre>
 * u16 tracepoint, 6 bytes, u64 address, [u64 caller, on return]   the kernel's own
 * u32 site, u64 stack pointer, u32 number…, u32 text location…    as defined here
 * </pre>
 */
final class Tracepoints {
    private static final List<String> RESULT_AND_ARGUMENTS = List.of("%ax", "%di", "%si", "%dx", "%cx", "%r8", "%r9");
    private static final int ENTRY_HEADER_BYTES = 16;
    private static final int RETURN_HEADER_BYTES = ENTRY_HEADER_BYTES + Long.BYTES;

    private final Map<Integer, Shape> shapes = new LinkedHashMap<>();

    private record Shape(boolean onReturn, int numbers, int texts) {}

    Tracepoints(TraceFs traceFs, List<Site> sites) throws IOException {
        int maxNumbers =
                sites.stream().mapToInt(site -> site.numbers().size()).max().orElse(0);
        for (int index = 0; index < sites.size(); index++) {
            Site site = sites.get(index);
            Shape shape = new Shape(
                    site.onReturn(),
                    site.onReturn() ? 1 : maxNumbers,
                    site.texts().size());
            // A definition cannot hold a path with a space, so the file is named by its file descriptor.
            try (OpenFile file = new OpenFile(site.file())) {
                String event = site.onReturn() ? "exit" : "entry" + shape.texts();
                shapes.put(
                        traceFs.define(event, site.onReturn(), file.path(), site.offset(), fields(index, site, shape)),
                        shape);
            }
        }
    }

    List<Integer> ids() {
        return List.copyOf(shapes.keySet());
    }

    private static String fields(int index, Site site, Shape shape) {
        StringBuilder fields = new StringBuilder("site=\\" + index + ":u32 stack=%sp:u64");
        for (int i = 0; i < shape.numbers(); i++) {
            int position = i < site.numbers().size() ? site.numbers().get(i) : Site.RESULT;
            fields.append(" n%d=%s:u32".formatted(i, argument(position)));
        }
        for (int i = 0; i < shape.texts(); i++) {
            fields.append(
                    " t%d=+0(%s):string".formatted(i, argument(site.texts().get(i))));
        }
        return fields.toString();
    }

    /** Arguments past the sixth lie on the stack, above the return address. */
    private static String argument(int position) {
        int slot = position - RESULT_AND_ARGUMENTS.size() + 1;
        return slot < 1 ? RESULT_AND_ARGUMENTS.get(position) : "+" + slot * Long.BYTES + "(%sp)";
    }

    static int idOf(ByteBuffer raw) {
        return Short.toUnsignedInt(raw.getShort(0));
    }

    Event.Hit decode(long nanos, int thread, ByteBuffer raw) {
        Shape shape = Objects.requireNonNull(shapes.get(idOf(raw)), "a record of a tracepoint that was never opened");
        raw.position(shape.onReturn() ? RETURN_HEADER_BYTES : ENTRY_HEADER_BYTES);
        int site = raw.getInt();
        long frame = raw.getLong() - (shape.onReturn() ? Long.BYTES : 0);
        List<Integer> numbers = new ArrayList<>(shape.numbers());
        for (int i = 0; i < shape.numbers(); i++) {
            numbers.add(raw.getInt());
        }
        List<Optional<String>> texts = new ArrayList<>(shape.texts());
        for (int i = 0; i < shape.texts(); i++) {
            texts.add(text(raw, raw.getInt()));
        }
        return new Event.Hit(nanos, thread, site, frame, numbers, texts);
    }

    /** A location's high 16 bits are the length, with the terminator, or 0 after a fault. The low 16 are the offset. */
    private static Optional<String> text(ByteBuffer raw, int location) {
        int length = location >>> Short.SIZE;
        int offset = location & 0xFFFF;
        if (length == 0 || offset + length > raw.limit()) {
            return Optional.empty();
        }
        byte[] bytes = new byte[length - 1];
        raw.get(offset, bytes);
        return Optional.of(new String(bytes, StandardCharsets.UTF_8));
    }
}
