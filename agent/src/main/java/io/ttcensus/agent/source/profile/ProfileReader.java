package io.ttcensus.agent.source.profile;

import io.ttcensus.agent.io.BadInputException;
import io.ttcensus.agent.io.TextFile;
import io.ttcensus.census.model.Hardware;
import io.ttcensus.census.model.OpSpec;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Reads a profile's lines as ops, signposts and host ops, and refuses a damaged file. */
final class ProfileReader {
    private static final String ON_DEVICE = "tt_dnn_device";
    private static final String SIGNPOST = "signpost";

    private final TextFile file;
    private final Header header;
    private final boolean deviceReport;
    private final int lastWantedIndex;
    private final Cells cells;
    private final CsvLines lines;
    private final OpParser parser;
    private final SpecParser specParser;
    private final ChipFinder chip;
    private final SignpostRange range;
    private final List<String> warnings = new ArrayList<>();
    private boolean anyNamed;
    private boolean anyNameless;
    private boolean anyTimed;
    private boolean anyAttributes;
    private @Nullable BadInputException firstLongLine;
    private boolean anyUsualLine;

    /** What a pass learned about the file as a whole. */
    record Findings(Hardware hardware, List<String> warnings) {}

    private ProfileReader(TextFile file, ProfileOptions options) throws IOException {
        this.file = file;
        header = Header.of(file);
        deviceReport = header.isDeviceReport();
        lastWantedIndex = header.lastWantedIndex();
        cells = new Cells(file.path());
        lines = new CsvLines(file, header, cells);
        Numbers numbers = new Numbers(cells, new DecimalMark(file.path(), header));
        parser = new OpParser(file.path(), header, cells, numbers, options.splits());
        specParser = new SpecParser(header, cells, numbers);
        chip = new ChipFinder(cells, numbers);
        range = new SignpostRange(options);
    }

    static Findings read(TextFile file, ProfileOptions options, Consumer<Line> out) throws IOException {
        ProfileReader reader = new ProfileReader(file, options);
        reader.lines.forEach(() -> reader.takeLine(out));
        return reader.finish();
    }

    private void takeLine(Consumer<Line> out) {
        if (lines.hasUnclosedQuote()) {
            throw cells.refusal("a quote opens here and takes in the lines below: close it or remove it");
        }
        if (lines.isCutOff()) {
            warnings.add("line " + cells.line() + ", the last, is cut off and was left out");
            return;
        }
        String type = type();
        if (type.equalsIgnoreCase(ON_DEVICE)) {
            takeOp(out);
        } else if (type.equalsIgnoreCase(SIGNPOST)) {
            boolean wasInside = range.isInside();
            range.addSignpost(cells.get(Column.OP_CODE));
            if (wasInside || range.isInside()) {
                out.accept(new Line.Signpost(cells.get(Column.OP_CODE)));
            }
        } else {
            takeOther(type, out);
        }
    }

    /** In the device's own report, every line with a chip is an op, unless it is the header again. */
    private String type() {
        if (!deviceReport) {
            return cells.get(Column.OP_TYPE);
        }
        return cells.isEmpty(Column.DEVICE)
                        || Column.titled(cells.get(Column.DEVICE)).isPresent()
                ? ""
                : ON_DEVICE;
    }

    private void takeOp(Consumer<Line> out) {
        checkCellCount();
        if (!range.isInside()) {
            return;
        }
        anyTimed |= !cells.isEmpty(Column.DURATION);
        anyNamed |= !deviceReport || !cells.isEmpty(Column.OP_NAME);
        anyAttributes |= !cells.isEmpty(Column.ATTRIBUTES);
        Optional<OpSpec> spec = deviceReport ? Optional.empty() : specParser.parse();
        spec.ifPresent(chip::learnFromLine);
        out.accept(parser.parse(spec));
    }

    /** A host op, an empty line, a note or a total, or the header again where files were joined. */
    private void takeOther(String type, Consumer<Line> out) {
        anyNameless |= cells.isEmpty(Column.OP_CODE) && !cells.isEmpty(Column.DURATION);
        if (Column.titled(cells.get(header.nameColumn())).isPresent()) {
            if (!header.wanted().stream()
                    .allMatch(column -> Column.titled(cells.get(column)).equals(Optional.of(column)))) {
                throw cells.refusal("a second profile with other columns starts here: pass each by itself");
            }
        } else if (type.isEmpty() && !cells.isEmpty(Column.DEVICE) && !cells.isEmpty(Column.ATTRIBUTES)) {
            throw cells.refusal("an op has no OP TYPE: pass the profile as the profiler wrote it");
        } else if (!type.isEmpty() && range.isInside()) {
            out.accept(parser.parseHostOp());
        }
    }

    /**
     * Some programs drop a line's empty last cells, and some end every line with a separator. If only some lines have one
     * cell too many, a cell contains a separator, as in {@code 175,104}.
     */
    private void checkCellCount() {
        int count = lines.cellCount();
        int titles = header.columns().size();
        if (count == titles + 1 && lines.endsWithEmptyCell()) {
            firstLongLine = firstLongLine == null ? wrongCellCount() : firstLongLine;
        } else if (count > titles || (count < titles && count - 1 <= lastWantedIndex)) {
            throw wrongCellCount();
        } else {
            anyUsualLine = true;
        }
        if (anyUsualLine && firstLongLine != null) {
            throw firstLongLine;
        }
    }

    private BadInputException wrongCellCount() {
        return cells.refusal("it has " + lines.cellCount() + " cells and the header "
                + header.columns().size()
                + ": fix the line, or save the file with quotes around cells that hold the separator");
    }

    private Findings finish() {
        range.finish(file.path(), warnings::add);
        if (!anyNamed && (anyTimed || anyNameless)) {
            throw Header.withoutNames(file.path(), "every " + header.nameColumn().title + " is empty");
        }
        if (!anyTimed) {
            throw new BadInputException(file.path() + " has no device timings"
                    + (range.isRestricted()
                            ? " between those signposts: choose others"
                            : ": profile again with " + Header.PROFILER));
        }
        if (file.isCutOff()) {
            warnings.add("the compressed file is cut off; what came before was used");
        }
        if (!anyAttributes && !deviceReport) {
            warnings.add("the column " + Column.ATTRIBUTES.title
                    + " is empty, so a family's functions cannot be told apart");
        }
        if (!header.has(Column.GAP)) {
            warnings.add(
                    "the column " + Column.GAP.title + " is missing, so times from a stale clock cannot be detected");
        }
        if (header.has(Column.TRACE) && !header.has(Column.TRACE_RUN)) {
            warnings.add("the column " + Column.TRACE_RUN.title + " is missing, so steps cannot be counted");
        }
        warnings.addAll(
                deviceReport
                        ? List.of(
                                "the device's own report has no shapes, so there are no fits, limits or causes: ops_perf_results_*.csv has them")
                        : specParser.warnings());
        return new Findings(chip.hardware(), List.copyOf(warnings));
    }
}
