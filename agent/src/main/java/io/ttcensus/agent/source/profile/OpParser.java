package io.ttcensus.agent.source.profile;

import io.ttcensus.agent.io.BadInputException;
import io.ttcensus.census.model.Cell;
import io.ttcensus.census.model.Key;
import io.ttcensus.census.model.Loss;
import io.ttcensus.census.model.Recorder;
import java.nio.file.Path;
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
    private static final Shape INPUT = new Shape(Column.INPUT_W, Column.INPUT_Z, Column.INPUT_Y, Column.INPUT_X);
    private static final Shape OUTPUT = new Shape(Column.OUTPUT_W, Column.OUTPUT_Z, Column.OUTPUT_Y, Column.OUTPUT_X);

    private final Path file;
    private final Header header;
    private final Cells cells;
    private final List<Split> splits;
    private final Numbers numbers;
    private final Map<String, Kind> kinds = new HashMap<>();

    /** What follows from an op code alone. */
    private record Kind(String family, boolean matmul, boolean byOutput) {}

    private record Shape(Column w, Column z, Column y, Column x) {}

    private record Tensor(long w, long z, long y, long x) {
        /** A double, because a shape may be far too large for a key. It is exact wherever it fits one. */
        double tiles() {
            return (double) w * z * Math.ceilDiv(y, TILE_SIDE) * Math.ceilDiv(x, TILE_SIDE);
        }
    }

    OpParser(Path file, Header header, Cells cells, Numbers numbers, List<Split> splits) {
        this.file = file;
        this.header = header;
        this.cells = cells;
        this.numbers = numbers;
        this.splits = splits;
        splits.forEach(split -> header.require(split.column, file));
    }

    Op parse() {
        Kind kind = kind();
        String attributes = cells.get(Column.ATTRIBUTES);
        Key key = new Key(kind.family(), OpNames.function(attributes), (long) tiles(kind, attributes));
        boolean timed = !cells.isEmpty(Column.DURATION);
        double nanos = timed ? numbers.real(Column.DURATION, true) : 0;
        double gapNanos = cells.isEmpty(Column.GAP) ? Double.NaN : numbers.real(Column.GAP, false);
        Optional<Loss> fault = timed ? Recorder.fault(key.tiles(), nanos / 1e9) : Optional.of(Loss.NO_DURATION);
        if (fault.isEmpty() && gapNanos < STALE_GAP_NANOS && -gapNanos >= nanos / 2) {
            fault = Optional.of(Loss.STALE_CLOCK);
        }
        return new Op(
                Cell.unbatched(key, fault.isEmpty() ? numbers.whole(Column.DEVICE) : 0),
                nanos / 1e9,
                Double.isFinite(gapNanos) ? OptionalDouble.of(gapNanos / 1e9) : OptionalDouble.empty(),
                fault,
                run(),
                splits.isEmpty()
                        ? ""
                        : splits.stream()
                                .map(split -> split.valueIn(cells, numbers))
                                .collect(Collectors.joining(" ")));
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
        if (cells.isEmpty(Column.TRACE_RUN)) {
            return Optional.empty();
        }
        header.require(Column.TRACE, file);
        return Optional.of(new Op.Run(numbers.whole(Column.TRACE), numbers.whole(Column.TRACE_RUN)));
    }

    private double tiles(Kind kind, String attributes) {
        Optional<Tensor> sizing = tensor(kind.byOutput() ? OUTPUT : INPUT);
        if (sizing.isPresent() && !kind.matmul()) {
            return sizing.get().tiles();
        }
        Optional<Tensor> other = tensor(kind.byOutput() ? INPUT : OUTPUT);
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
        if (cells.isEmpty(shape.w())
                || cells.isEmpty(shape.z())
                || cells.isEmpty(shape.y())
                || cells.isEmpty(shape.x())) {
            checkAbsent(shape);
            return Optional.empty();
        }
        return Optional.of(new Tensor(
                numbers.whole(shape.w()),
                numbers.whole(shape.z()),
                numbers.whole(shape.y()),
                numbers.whole(shape.x())));
    }

    /** A deleted or emptied column must not pass for a tensor that the op does not have. */
    private void checkAbsent(Shape shape) {
        List<Column> sides = List.of(shape.w(), shape.z(), shape.y(), shape.x());
        List<Column> empty = sides.stream().filter(cells::isEmpty).toList();
        empty.forEach(column -> header.require(column, file));
        if (empty.size() < sides.size()) {
            throw cells.refusal(empty.getFirst().title
                    + " is empty and the rest of that shape is not: pass the profile as the profiler wrote it");
        }
    }
}
