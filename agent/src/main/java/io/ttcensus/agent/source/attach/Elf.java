package io.ttcensus.agent.source.attach;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;

/**
 * The requested symbols of an x86-64 ELF file.
 *
 * @param imports the symbols that it uses and another file defines
 * @param stripped whether it has names only for what it exports
 */
record Elf(List<Function> functions, Set<String> imports, boolean stripped, boolean isGo) {
    private static final int MAGIC = 0x464C457F;
    private static final int HEADER_BYTES = 64;
    private static final int CLASS = 4;
    private static final int MACHINE = 18;
    private static final int SECTIONS_OFFSET = 40;
    private static final int SECTION_COUNT = 60;
    private static final int SECTION_NAMES_INDEX = 62;
    private static final int CLASS_64 = 2;
    private static final int X86_64 = 62;
    private static final int SECTION_BYTES = 64;
    private static final int SYMBOL_BYTES = 24;
    private static final int SYMTAB = 2;
    private static final int DYNSYM = 11;
    private static final int EXECUTABLE = 4;
    private static final int FUNC = 2;
    private static final Set<String> GO_SECTIONS = Set.of(".go.buildinfo", ".gopclntab", ".note.go.buildid");

    /** {@code offset} is that of its first instruction in the file. */
    record Function(String name, long offset) {}

    private record Section(int name, int type, long flags, long address, long offset, long size, int link) {
        static Section of(ByteBuffer in) {
            return new Section(
                    in.getInt(), in.getInt(), in.getLong(), in.getLong(), in.getLong(), in.getLong(), in.getInt());
        }
    }

    static Elf read(Path file, Predicate<String> wanted) throws IOException {
        try (FileChannel channel = FileChannel.open(file)) {
            ByteBuffer header = bytes(channel, 0, Math.min(HEADER_BYTES, channel.size()));
            if (header.limit() < HEADER_BYTES
                    || header.getInt(0) != MAGIC
                    || header.get(CLASS) != CLASS_64
                    || header.getShort(MACHINE) != X86_64) {
                throw new IOException("it is not an x86-64 ELF file");
            }
            int count = header.getChar(SECTION_COUNT);
            ByteBuffer table = bytes(channel, header.getLong(SECTIONS_OFFSET), (long) count * SECTION_BYTES);
            List<Section> sections = new ArrayList<>();
            for (int i = 0; i < count; i++) {
                sections.add(Section.of(table.position(i * SECTION_BYTES)));
            }
            return count == 0
                    ? new Elf(List.of(), Set.of(), true, false)
                    : read(channel, sections, sections.get(header.getChar(SECTION_NAMES_INDEX)), wanted);
        } catch (IndexOutOfBoundsException e) {
            throw new IOException("its ELF tables are damaged", e);
        }
    }

    private static Elf read(FileChannel channel, List<Section> sections, Section sectionNames, Predicate<String> wanted)
            throws IOException {
        Set<Function> functions = new LinkedHashSet<>();
        Set<String> imports = new HashSet<>();
        for (Section table : sections) {
            if (table.type() != SYMTAB && table.type() != DYNSYM) {
                continue;
            }
            ByteBuffer names = bytes(channel, sections.get(table.link()));
            for (ByteBuffer symbols = bytes(channel, table); symbols.remaining() >= SYMBOL_BYTES; ) {
                int nameOffset = symbols.getInt();
                boolean isFunction = (symbols.getChar() & 0xF) == FUNC;
                int sectionIndex = symbols.getChar();
                long address = symbols.getLong();
                symbols.position(symbols.position() + Long.BYTES);
                String name = isFunction || sectionIndex == 0 ? text(names, nameOffset) : "";
                if (name.isEmpty() || sectionIndex >= sections.size() || !wanted.test(name)) {
                    continue;
                }
                Section code = sections.get(sectionIndex);
                long within = address - code.address();
                if (sectionIndex == 0) {
                    imports.add(name);
                } else if ((code.flags() & EXECUTABLE) != 0 && within >= 0 && within < code.size()) {
                    functions.add(new Function(name, code.offset() + within));
                }
            }
        }
        ByteBuffer names = bytes(channel, sectionNames);
        return new Elf(
                List.copyOf(functions),
                imports,
                sections.stream().noneMatch(section -> section.type() == SYMTAB),
                sections.stream().anyMatch(section -> GO_SECTIONS.contains(text(names, section.name()))));
    }

    /** Without the version that a name may carry after an "@". */
    private static String text(ByteBuffer table, int start) {
        int end = start;
        while (table.get(end) != 0 && table.get(end) != '@') {
            end++;
        }
        byte[] text = new byte[end - start];
        table.get(start, text);
        return new String(text, StandardCharsets.UTF_8);
    }

    private static ByteBuffer bytes(FileChannel channel, Section section) throws IOException {
        return bytes(channel, section.offset(), section.size());
    }

    private static ByteBuffer bytes(FileChannel channel, long offset, long size) throws IOException {
        if (offset < 0 || size < 0 || size > Math.min(channel.size() - offset, Integer.MAX_VALUE)) {
            throw new IOException("it is cut off");
        }
        ByteBuffer bytes = ByteBuffer.allocate((int) size).order(ByteOrder.LITTLE_ENDIAN);
        while (bytes.hasRemaining()) {
            if (channel.read(bytes, offset + bytes.position()) < 0) {
                throw new IOException("it is cut off");
            }
        }
        return bytes.flip();
    }
}
