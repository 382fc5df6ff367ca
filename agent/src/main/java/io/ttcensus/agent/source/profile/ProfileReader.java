package io.ttcensus.agent.source.profile;

import io.ttcensus.agent.io.BadInputException;
import io.ttcensus.agent.io.TextFile;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/** One pass over a profile's lines. */
final class ProfileReader {
    private final TextFile file;
    private final Header header;
    private final Cells cells;
    private final OpParser parser;
    private final Range range;
    private final List<String> warnings = new ArrayList<>();
    private long hostOps;
    private boolean anyTimed;
    private boolean anyAttributes;
    private int cellsPerLine;

    /** What a pass found beside the descriptors. */
    record Remarks(long hostOps, List<String> warnings) {}

    private ProfileReader(TextFile file, ProfileOptions options) {
        this.file = file;
        header = Header.of(file);
        cells = new Cells(file.path(), header);
        parser = new OpParser(file.path(), header, cells, options.splits());
        range = new Range(options);
    }

    static Remarks read(TextFile file, ProfileOptions options, Consumer<Op> ops) throws IOException {
        ProfileReader reader = new ProfileReader(file, options);
        reader.readLines(ops);
        return reader.finish();
    }

    private void readLines(Consumer<Op> ops) throws IOException {
        Runnable take = () -> {
            if (cells.line() > header.line()) {
                takeLine(ops);
            }
        };
        if (file.isUtf8()) {
            new PlainLines(file.bytesFrom(header.offset()), header, cells, PlainLines.BUFFER_BYTES).forEach(take);
        } else {
            new CsvLines(file.from(header.offset()), header.line(), header, cells).forEach(take);
        }
    }

    private void takeLine(Consumer<Op> ops) {
        boolean isShort = cells.count() < header.columns().size();
        if (isShort && cells.spansLines()) {
            throw cells.refusal("a quote opens here and swallows the lines below: close it or remove it");
        }
        if (cells.lacksLineBreak() && (isShort || file.isCutOff())) {
            warnings.add("line " + cells.line() + ", the last, is cut off and was left out");
            return;
        }
        String type = cells.get(Column.OP_TYPE);
        if (type.equalsIgnoreCase("tt_dnn_device")) {
            checkCellCount(isShort);
            if (range.isInside()) {
                anyTimed |= !cells.isEmpty(Column.DURATION);
                anyAttributes |= !cells.isEmpty(Column.ATTRIBUTES);
                ops.accept(parser.parse());
            }
        } else if (type.equalsIgnoreCase("signpost")) {
            range.pass(cells.get(Column.OP_CODE));
        } else {
            takeOther(type);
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

    /** Some programs drop a line's empty last cells, and some end every line with a separator. */
    private void checkCellCount(boolean isShort) {
        int titles = header.columns().size();
        if (cellsPerLine == 0) {
            cellsPerLine = cells.count() == titles + 1 ? titles + 1 : titles;
        }
        if (cells.count() > cellsPerLine || (isShort && !cells.passedAllWanted())) {
            throw cells.refusal("it has " + cells.count() + " cells and the header " + titles
                    + ": mend the line, or save the file with quotes around cells that hold the separator");
        }
    }

    private Remarks finish() {
        parser.finish();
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
