package io.ttcensus.agent.source.profile;

import io.ttcensus.agent.io.TextFile;
import io.ttcensus.census.model.Hardware;
import io.ttcensus.census.model.OpSpec;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/** Reads a profile's lines as ops, signposts and host ops, and refuses a damaged file. */
final class ProfileReader {
    private static final String ON_DEVICE = "tt_dnn_device";
    private static final String SIGNPOST = "signpost";

    private final TextFile file;
    private final Header header;
    private final boolean deviceReport;
    private final Cells cells;
    private final CsvLines lines;
    private final OpParser parser;
    private final SpecParser specParser;
    private final ChipFinder chip;
    private final SignpostRange range;
    private final IdleChips idleChips = new IdleChips();
    private final List<String> warnings = new ArrayList<>();
    private boolean anyNamed;
    private boolean anyNameless;
    private boolean anyTimed;
    private boolean anyAttributes;

    /** What a pass learned about the file as a whole. */
    record Findings(Hardware hardware, List<String> warnings) {}

    private ProfileReader(TextFile file, Header header, ProfileOptions options) throws IOException {
        this.file = file;
        this.header = header;
        deviceReport = header.isDeviceReport();
        cells = new Cells(file.path());
        lines = new CsvLines(file, header, cells);
        Numbers numbers = new Numbers(cells, new DecimalMark(file.path(), header));
        parser = new OpParser(file.path(), header, cells, numbers, options.splits());
        specParser = new SpecParser(header, cells, numbers);
        chip = new ChipFinder(cells, numbers);
        range = new SignpostRange(options);
    }

    static Findings read(TextFile file, ProfileOptions options, Consumer<Line> out) throws IOException {
        Header header = Header.of(file);
        if (header.isPerfReport()) {
            return PerfReportReader.read(file, header, options, out);
        }
        ProfileReader reader = new ProfileReader(file, header, options);
        reader.lines.forEachWhole(() -> reader.takeLine(out), reader.warnings::add);
        return reader.finish();
    }

    private void takeLine(Consumer<Line> out) {
        String type = type();
        if (type.equalsIgnoreCase(ON_DEVICE)) {
            takeOp(out);
        } else if (type.equalsIgnoreCase(SIGNPOST)) {
            range.addSignpost(cells.get(Column.OP_CODE), out);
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
        lines.checkCellCount();
        String family = parser.family();
        Optional<String> marker = OpNames.marker(family, cells.get(Column.ATTRIBUTES));
        marker.ifPresent(name -> range.addMarker(name, out));
        if (marker.isPresent() || !range.addOp()) {
            return;
        }
        anyTimed |= !cells.isEmpty(Column.DURATION);
        anyNamed |= !deviceReport || !cells.isEmpty(Column.OP_NAME);
        anyAttributes |= !cells.isEmpty(Column.ATTRIBUTES);
        Optional<OpSpec> spec = deviceReport ? Optional.empty() : specParser.parse(family);
        spec.ifPresent(chip::learnFromLine);
        Op op = parser.parse(family, spec);
        if (deviceReport) {
            idleChips.add(op, out);
        } else {
            out.accept(op);
        }
    }

    /** A host op, an empty line, a note or a total, or the header again where files were joined. */
    private void takeOther(String type, Consumer<Line> out) {
        anyNameless |= cells.isEmpty(Column.OP_CODE) && !cells.isEmpty(Column.DURATION);
        if (lines.isHeaderAgain()) {
            return;
        }
        if (type.isEmpty() && !cells.isEmpty(Column.DEVICE) && !cells.isEmpty(Column.ATTRIBUTES)) {
            throw cells.refusal("an op has no OP TYPE: pass the profile as the profiler wrote it");
        } else if (!type.isEmpty() && range.isInside()) {
            out.accept(parser.parseHostOp());
        }
    }

    private Findings finish() {
        range.finish(file.path(), warnings::add);
        if (!anyNamed && (anyTimed || anyNameless)) {
            throw Header.withoutNames(file.path(), "every " + header.nameColumn().title + " is empty");
        }
        if (!anyTimed) {
            throw range.withoutTimings(file.path());
        }
        idleChips.warning().ifPresent(warnings::add);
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
