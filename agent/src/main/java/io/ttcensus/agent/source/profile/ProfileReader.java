package io.ttcensus.agent.source.profile;

import io.ttcensus.agent.io.BadInputException;
import io.ttcensus.agent.io.TextFile;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * One pass over a profile's lines. From the first number that can be read two ways, the ops are held back until the
 * whole file has shown what it means.
 */
final class ProfileReader {
    private final TextFile file;
    private final Header header;
    private final int lastWantedPlace;
    private final Cells cells;
    private final CsvLines lines;
    private final Numbers numbers;
    private final OpParser parser;
    private final Range range;
    private final List<String> warnings = new ArrayList<>();
    private long hostOps;
    private boolean anyTimed;
    private boolean anyAttributes;
    private @Nullable HeldLines held;
    private @Nullable BadInputException firstLongLine;
    private boolean anyUsualLine;

    /** What a pass found beside the descriptors. */
    record Remarks(long hostOps, List<String> warnings) {}

    private ProfileReader(TextFile file, ProfileOptions options) throws IOException {
        this.file = file;
        header = Header.of(file);
        lastWantedPlace = header.lastWantedPlace();
        cells = new Cells(file.path());
        lines = new CsvLines(file.from(header.offset()), header, cells);
        numbers = new Numbers(cells);
        parser = new OpParser(file.path(), header, cells, numbers, options.splits());
        range = new Range(options);
    }

    static Remarks read(TextFile file, ProfileOptions options, Consumer<Op> ops) throws IOException {
        ProfileReader reader = new ProfileReader(file, options);
        reader.readLines(ops);
        return reader.finish();
    }

    private void readLines(Consumer<Op> ops) throws IOException {
        try {
            lines.forEach(() -> {
                if (cells.line() > header.line()) {
                    takeLine(ops);
                }
            });
            if (held != null) {
                held.forEach(() -> ops.accept(parser.parse()));
            }
        } finally {
            if (held != null) {
                held.close();
            }
        }
    }

    private void takeLine(Consumer<Op> ops) {
        boolean isShort = lines.getFieldCount() < header.columns().size();
        if (isShort && lines.spansLines()) {
            throw cells.refusal("a quote opens here and swallows the lines below: close it or remove it");
        }
        if (lines.lacksLineBreak() && (isShort || file.isCutOff())) {
            warnings.add("line " + cells.line() + ", the last, is cut off and was left out");
            return;
        }
        String type = cells.get(Column.OP_TYPE);
        if (type.equalsIgnoreCase("tt_dnn_device")) {
            takeOp(ops);
        } else if (type.equalsIgnoreCase("signpost")) {
            range.pass(cells.get(Column.OP_CODE));
        } else {
            takeOther(type);
        }
    }

    private void takeOp(Consumer<Op> ops) {
        checkCellCount();
        boolean twoWay = numbers.learnFromLine();
        if (!range.isInside()) {
            return;
        }
        anyTimed |= !cells.isEmpty(Column.DURATION);
        anyAttributes |= !cells.isEmpty(Column.ATTRIBUTES);
        if (twoWay || held != null) {
            hold();
        } else {
            ops.accept(parser.parse());
        }
    }

    private void hold() {
        try {
            held = held == null ? new HeldLines(cells) : held;
            held.addCurrent();
        } catch (IOException | UncheckedIOException e) {
            throw cells.refusal("a number such as 175.104 must wait for the end of the file, and "
                    + System.getProperty("java.io.tmpdir")
                    + " cannot be written: make room there, or save the numbers as plain whole ones");
        }
    }

    /** A host op, an empty line, a note or a total, or the header again where files were joined. */
    private void takeOther(String type) {
        if (Column.titled(cells.get(Column.OP_CODE)).isPresent()) {
            Arrays.stream(Column.values())
                    .filter(column -> header.has(column)
                            && !Column.titled(cells.get(column)).equals(Optional.of(column)))
                    .findAny()
                    .ifPresent(_ -> {
                        throw cells.refusal("a second profile with other columns starts here: pass each by itself");
                    });
        } else if (type.isEmpty() && !cells.isEmpty(Column.DEVICE) && !cells.isEmpty(Column.ATTRIBUTES)) {
            throw cells.refusal("an op has no OP TYPE: pass the profile as the profiler wrote it");
        } else if (!type.isEmpty() && range.isInside()) {
            hostOps++;
        }
    }

    /**
     * Some programs drop a line's empty last cells, and some end every line with a separator. One cell too many in only
     * some lines is a separator inside a cell, as in {@code 175,104}.
     */
    private void checkCellCount() {
        int count = lines.getFieldCount();
        int titles = header.columns().size();
        if (count == titles + 1 && lines.endsWithEmptyCell()) {
            firstLongLine = firstLongLine == null ? wrongCellCount() : firstLongLine;
        } else if (count > titles || (count < titles && count - 1 <= lastWantedPlace)) {
            throw wrongCellCount();
        } else {
            anyUsualLine = true;
        }
        if (anyUsualLine && firstLongLine != null) {
            throw firstLongLine;
        }
    }

    private BadInputException wrongCellCount() {
        return cells.refusal("it has " + lines.getFieldCount() + " cells and the header "
                + header.columns().size()
                + ": mend the line, or save the file with quotes around cells that hold the separator");
    }

    private Remarks finish() {
        range.finish(file.path(), warnings::add);
        if (!anyTimed) {
            throw new BadInputException(file.path() + " has no device timings"
                    + (range.isPart()
                            ? " between those signposts: choose others"
                            : ": profile again with \"python -m tracy -r -p -v -m pytest TEST\""));
        }
        if (file.isCutOff()) {
            warnings.add("the compressed file is cut off; what came before was used");
        }
        if (!anyAttributes) {
            warnings.add("the column " + Column.ATTRIBUTES.title
                    + " is empty, so a family's functions cannot be told apart");
        }
        if (!header.has(Column.GAP)) {
            warnings.add("the column " + Column.GAP.title + " is missing, so times from a stale clock cannot be told");
        }
        if (header.has(Column.TRACE) && !header.has(Column.TRACE_RUN)) {
            warnings.add("the column " + Column.TRACE_RUN.title + " is missing, so steps cannot be counted");
        }
        return new Remarks(hostOps, List.copyOf(warnings));
    }
}
