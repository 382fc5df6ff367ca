package io.ttcensus.agent.source.profile;

import io.ttcensus.agent.io.BadInputException;
import io.ttcensus.census.model.Cell;
import io.ttcensus.census.model.Key;
import io.ttcensus.census.model.Loss;
import io.ttcensus.census.model.Recorder;
import java.nio.file.Path;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.stream.Collectors;

/** Makes a descriptor of the current line. */
final class OpParser {
    private static final int TILE_SIDE = 32;
    private static final int MOST_OP_CODES = 1024;
    private static final int MOST_OP_CODE_CHARS = 256;
    private static final double STALE_GAP_NANOS = -1e6;

    private final Path file;
    private final Header header;
    private final Cells cells;
    private final List<Split> splits;
    private final Map<Column, NumberColumn> numbers = new EnumMap<>(Column.class);
    private final Map<String, Kind> kinds = new HashMap<>();
    private final NumberColumn device;
    private final NumberColumn duration;
    private final NumberColumn gap;
    private final NumberColumn trace;
    private final NumberColumn traceRun;
    private final Shape input;
    private final Shape output;

    /** What follows from an op code alone. */
    private record Kind(String family, boolean matmul, boolean byOutput) {}

    private record Shape(NumberColumn w, NumberColumn z, NumberColumn y, NumberColumn x) {}

    private record Tensor(long w, long z, long y, long x) {
        /** A double, because a shape may be far too large for a key. It is exact wherever it fits one. */
        double tiles() {
            return (double) w * z * Math.ceilDiv(y, TILE_SIDE) * Math.ceilDiv(x, TILE_SIDE);
        }
    }

    OpParser(Path file, Header header, Cells cells, List<Split> splits) {
        this.file = file;
        this.header = header;
        this.cells = cells;
        this.splits = splits;
        splits.forEach(split -> header.require(split.column, file));
        device = number(Column.DEVICE);
        duration = number(Column.DURATION);
        gap = number(Column.GAP);
        trace = number(Column.TRACE);
        traceRun = number(Column.TRACE_RUN);
        input = new Shape(
                number(Column.INPUT_W), number(Column.INPUT_Z), number(Column.INPUT_Y), number(Column.INPUT_X));
        output = new Shape(
                number(Column.OUTPUT_W), number(Column.OUTPUT_Z), number(Column.OUTPUT_Y), number(Column.OUTPUT_X));
    }

    Op parse() {
        Kind kind = kind();
        String attributes = cells.get(Column.ATTRIBUTES);
        Key key = new Key(kind.family(), OpNames.function(attributes), (long) tiles(kind, attributes));
        boolean timed = !duration.isEmpty();
        double nanos = timed ? duration.real(true) : 0;
        double gapNanos = gap.isEmpty() ? Double.NaN : gap.real(false);
        Optional<Loss> fault = timed ? Recorder.fault(key.tiles(), nanos / 1e9) : Optional.of(Loss.NO_DURATION);
        if (fault.isEmpty() && gapNanos < STALE_GAP_NANOS && -gapNanos >= nanos / 2) {
            fault = Optional.of(Loss.STALE_CLOCK);
        }
        return new Op(
                Cell.unbatched(key, fault.isEmpty() ? device.whole() : 0),
                nanos / 1e9,
                Double.isFinite(gapNanos) ? OptionalDouble.of(gapNanos / 1e9) : OptionalDouble.empty(),
                fault,
                run(),
                splits.isEmpty()
                        ? ""
                        : splits.stream().map(split -> split.valueIn(cells)).collect(Collectors.joining(" ")));
    }

    /** Call it after the last line. */
    void finish() {
        numbers.values().forEach(NumberColumn::finish);
    }

    private Kind kind() {
        String opCode = cells.get(Column.OP_CODE);
        Kind known = kinds.get(opCode);
        return known == null ? learn(opCode) : known;
    }

    private Kind learn(String opCode) {
        String family = OpNames.family(opCode);
        if (family.isEmpty() || OpNames.hasLostItsCase(family)) {
            throw cells.refusal("OP CODE " + BadInputException.quote(family)
                    + " is empty or has lost its letter case: pass the profile as the profiler wrote it");
        }
        boolean matmul = family.contains("Matmul");
        Kind kind = new Kind(family, matmul, matmul || OpNames.isSizedByOutput(family));
        if (kinds.size() < MOST_OP_CODES && opCode.length() <= MOST_OP_CODE_CHARS) {
            kinds.put(opCode, kind);
        }
        return kind;
    }

    private Optional<Op.Run> run() {
        if (traceRun.isEmpty()) {
            return Optional.empty();
        }
        header.require(Column.TRACE, file);
        return Optional.of(new Op.Run(trace.whole(), traceRun.whole()));
    }

    private double tiles(Kind kind, String attributes) {
        Optional<Tensor> sizing = tensor(kind.byOutput() ? output : input);
        if (sizing.isPresent() && !kind.matmul()) {
            return sizing.get().tiles();
        }
        Optional<Tensor> other = tensor(kind.byOutput() ? input : output);
        if (other.isEmpty()) {
            return sizing.isEmpty() ? 0 : sizing.get().tiles();
        }
        if (sizing.isEmpty()) {
            return other.get().tiles();
        }
        long inner = OpNames.isFirstInputTransposed(attributes)
                ? other.get().y()
                : other.get().x();
        return sizing.get().tiles() * (double) Math.ceilDiv(inner, TILE_SIDE);
    }

    private Optional<Tensor> tensor(Shape shape) {
        if (shape.w().isEmpty()
                || shape.z().isEmpty()
                || shape.y().isEmpty()
                || shape.x().isEmpty()) {
            checkAbsent(shape);
            return Optional.empty();
        }
        return Optional.of(new Tensor(
                shape.w().whole(),
                shape.z().whole(),
                shape.y().whole(),
                shape.x().whole()));
    }

    /** A deleted or emptied column must not pass for a tensor that the op does not have. */
    private void checkAbsent(Shape shape) {
        List<NumberColumn> sides = List.of(shape.w(), shape.z(), shape.y(), shape.x());
        List<Column> empty = sides.stream()
                .filter(NumberColumn::isEmpty)
                .map(NumberColumn::column)
                .toList();
        empty.forEach(column -> header.require(column, file));
        if (empty.size() < sides.size()) {
            throw cells.refusal(empty.getFirst().title
                    + " is empty and the rest of that shape is not: pass the profile as the profiler wrote it");
        }
    }

    private NumberColumn number(Column column) {
        return numbers.computeIfAbsent(column, _ -> new NumberColumn(column, cells));
    }
}
