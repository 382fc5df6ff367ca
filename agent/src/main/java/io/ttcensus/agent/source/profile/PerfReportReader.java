package io.ttcensus.agent.source.profile;

import io.ttcensus.agent.io.BadInputException;
import io.ttcensus.agent.io.TextFile;
import io.ttcensus.census.model.Hardware;
import io.ttcensus.census.model.OpSpec;
import io.ttcensus.census.model.text.Units;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Reads the CSV of ops that tt-perf-report writes. Its lines need not be in the order of running, and only all of them show
 * whether its chips were merged, so they are held in memory.
 */
final class PerfReportReader {
    private static final int MAX_LINES = 200_000;
    private static final String SIGNPOST = " (signpost)";
    /** A decimal mark that was taken for thousands puts a time off by a factor of 1,000, and rounding never does. */
    private static final double MAX_SHARE_ERROR = 100;

    private static final List<Column> DESCRIBING = List.of(
            Column.GAP_MICROS,
            Column.CORES_USED,
            Column.FIDELITY,
            Column.OUTPUT_TYPE,
            Column.INPUTS.get(0).type(),
            Column.INPUTS.get(1).type(),
            Column.INPUTS.get(0).memory(),
            Column.DRAM_SHARDED,
            Column.BLOCK_WIDTH,
            Column.CALL);

    private final Path file;
    private final Header header;
    private final ProfileOptions options;
    private final Cells cells;
    private final CsvLines lines;
    private final Numbers numbers;
    private final SignpostRange range;
    private final List<String> warnings = new ArrayList<>();
    private final List<PerfReportLine> ops = new ArrayList<>();
    private final Map<OpSpec, OpSpec> specs = new HashMap<>();
    private final List<Other> others = new ArrayList<>();

    /** A signpost or a host op, and the number of ops above it. */
    private record Other(Line line, int opsBefore) {}

    private PerfReportReader(TextFile text, Header header, ProfileOptions options) throws IOException {
        file = text.path();
        this.header = header;
        this.options = options;
        cells = new Cells(file);
        lines = new CsvLines(text, header, cells);
        numbers = new Numbers(cells, new DecimalMark(file, header));
        range = new SignpostRange(options);
    }

    static ProfileReader.Findings read(TextFile text, Header header, ProfileOptions options, Consumer<Line> out)
            throws IOException {
        PerfReportReader reader = new PerfReportReader(text, header, options);
        reader.lines.forEachWhole(reader::takeLine, reader.warnings::add);
        return reader.finish(out);
    }

    private void takeLine() {
        String name = cells.get(Column.OP_CODE);
        // A note, a line of units or a total has no call and no data type.
        List<Column> marks =
                Stream.of(Column.CALL, Column.OUTPUT_TYPE).filter(header::has).toList();
        boolean isOp = name.isEmpty()
                ? !cells.isEmpty(Column.OUTPUT_TYPE)
                : marks.isEmpty() || !marks.stream().allMatch(cells::isEmpty);
        if (lines.isHeaderAgain()) {
            return;
        }
        if (ops.size() + others.size() == MAX_LINES) {
            throw cells.refusal("there are over " + Units.count(MAX_LINES, "line")
                    + ": pass the ops_perf_results_*.csv that it was made from");
        }
        Consumer<Line> keep = line -> others.add(new Other(line, ops.size()));
        if (name.endsWith(SIGNPOST)) {
            range.addSignpost(name.substring(0, name.length() - SIGNPOST.length()), keep);
        } else if (cells.get(Column.BOUND).equalsIgnoreCase("HOST") || name.contains("(torch)")) {
            Optional.of(new Line.HostOp(name, OptionalDouble.empty()))
                    .filter(_ -> range.isInside())
                    .ifPresent(keep);
        } else if (isOp) {
            lines.checkCellCount();
            PerfReportLine op = PerfReportLine.parse(cells, numbers, options.splits(), specs);
            Optional<String> marker = OpNames.marker(op.key().family(), "");
            marker.ifPresent(point -> range.addMarker(point, keep));
            if (marker.isEmpty() && range.addOp()) {
                ops.add(op);
            }
        } else if (!cells.isEmpty(Column.MICROS)) {
            warnings.add("line " + cells.line() + " has a time but describes no op, and was left out");
        }
    }

    private ProfileReader.Findings finish(Consumer<Line> out) {
        range.finish(file, warnings::add);
        List<PerfReportLine> timed = ops.stream().filter(op -> op.nanos() != 0).toList();
        if (timed.isEmpty()) {
            throw range.withoutTimings(file);
        }
        checkShares(timed);
        boolean merged = !listsEachChip(timed);
        Function<PerfReportLine, Long> chipOf = op -> merged ? 0 : op.device();
        // Where a count's low bits are not its chip, as in old releases, they tell calls apart.
        boolean countsHaveChips = header.has(Column.SLOWEST_DEVICE)
                && ops.stream()
                        .allMatch(op -> op.call().orElse(-1) == (op.meshCall() << CallSet.CHIP_BITS) + op.device());
        Function<PerfReportLine, Long> callOf =
                op -> countsHaveChips ? op.meshCall() : op.call().orElse(op.line());

        // The nth line of a call on a chip belongs to the nth run.
        Map<List<Long>, Long> runsOfCall = new HashMap<>();
        Map<Long, Long> runOfLine = new HashMap<>();
        timed.forEach(op ->
                runOfLine.put(op.line(), runsOfCall.merge(List.of(chipOf.apply(op), callOf.apply(op)), 1L, Long::sum)));
        Comparator<PerfReportLine> inRunningOrder = Comparator.comparing(
                        (PerfReportLine op) -> runOfLine.getOrDefault(op.line(), 0L))
                .thenComparing(callOf);
        Map<Long, PreviousOp> previous = new HashMap<>();
        Consumer<List<PerfReportLine>> emit = section -> section.stream()
                // A line without a time whose call ran later is a trace's capture.
                .filter(op -> op.nanos() != 0 || !runsOfCall.containsKey(List.of(chipOf.apply(op), callOf.apply(op))))
                .sorted(inRunningOrder)
                .forEach(op -> out.accept(
                        op.toOp(chipOf.apply(op), previous.computeIfAbsent(chipOf.apply(op), _ -> new PreviousOp()))));
        int done = 0;
        for (Other other : others) {
            emit.accept(ops.subList(done, other.opsBefore));
            out.accept(other.line);
            done = other.opsBefore;
        }
        emit.accept(ops.subList(done, ops.size()));

        warnOfWhatItLacks(merged, Collections.max(runsOfCall.values()));
        return new ProfileReader.Findings(Hardware.UNKNOWN, warnings);
    }

    private void warnOfWhatItLacks(boolean merged, long runs) {
        warnings.add(
                "tt-perf-report's CSV has no traces, no kind of chip, no weights' memory, and shapes only for matmuls"
                        + " and convolutions, so step times and most limits and fits are missing: the ops_perf_results_*.csv that"
                        + " it was made from has them");
        if (merged && ops.stream().map(PerfReportLine::device).distinct().count() > 1) {
            warnings.add("its chips were merged, and are shown as chip 0: each op has its slowest chip's time, and a"
                    + " collective their mean");
        }
        if (runs > 1 && options.steps().isEmpty()) {
            warnings.add("some calls occur %s times, so it holds several runs: if each is a step, pass --steps %s"
                    .formatted(runs, runs));
        }
        String missing = DESCRIBING.stream()
                .filter(column -> !header.has(column))
                .map(column -> column.title)
                .collect(Collectors.joining(", "));
        if (!missing.isEmpty()) {
            warnings.add("it lacks the columns " + missing + ", so less is known of its ops");
        }
    }

    /** With --no-merge-devices, nearly every call has as many lines on one chip as on any other. */
    private static boolean listsEachChip(List<PerfReportLine> timed) {
        long chips = timed.stream().map(PerfReportLine::device).distinct().count();
        Collection<Map<Long, Long>> calls = timed.stream()
                .collect(Collectors.groupingBy(
                        op -> List.of(op.meshCall(), op.key().family()),
                        Collectors.groupingBy(PerfReportLine::device, Collectors.counting())))
                .values();
        long onAll = calls.stream()
                .filter(counts ->
                        counts.size() == chips && Set.copyOf(counts.values()).size() == 1)
                .count();
        return chips > 1 && 4 * onAll >= 3L * calls.size();
    }

    /** Each line's share gives the file's total again, which shows a time that a spreadsheet has misread. */
    private void checkShares(List<PerfReportLine> timed) {
        ToDoubleFunction<PerfReportLine> total = op -> (op.nanos() + op.gapNanos()) / op.share();
        List<PerfReportLine> sorted = timed.stream()
                .filter(op -> op.share() > 0 && op.nanos() > 0 && op.gapNanos() >= 0)
                .sorted(Comparator.comparingDouble(total))
                .toList();
        if (!sorted.isEmpty()
                && total.applyAsDouble(sorted.getLast()) > MAX_SHARE_ERROR * total.applyAsDouble(sorted.getFirst())) {
            throw new BadInputException(
                    "%s lines %s and %s: their times do not agree with their Total %%, as when a spreadsheet takes 14.776 for 14,776: pass the file as tt-perf-report wrote it"
                            .formatted(
                                    file,
                                    sorted.getFirst().line(),
                                    sorted.getLast().line()));
        }
    }
}
