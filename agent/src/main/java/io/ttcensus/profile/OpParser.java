package io.ttcensus.profile;

import io.ttcensus.census.Cell;
import io.ttcensus.census.Key;
import io.ttcensus.census.Loss;
import io.ttcensus.census.Recorder;
import io.ttcensus.input.BadInputException;
import java.nio.file.Path;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.stream.Collectors;

/** Makes a descriptor of the current line. */
final class OpParser {
    private static final List<Column> INPUT = List.of(Column.INPUT_W, Column.INPUT_Z, Column.INPUT_Y, Column.INPUT_X);
    private static final List<Column> OUTPUT =
            List.of(Column.OUTPUT_W, Column.OUTPUT_Z, Column.OUTPUT_Y, Column.OUTPUT_X);
    private static final int TILE_SIDE = 32;
    private static final double STALE_GAP_NANOS = -1e6;

    private final Path file;
    private final Header header;
    private final Cells cells;
    private final List<Split> splits;
    private final Map<Column, NumberColumn> numbers = new EnumMap<>(Column.class);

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
    }

    Op parse() {
        String family = OpNames.family(cells.get(Column.OP_CODE));
        if (family.isEmpty() || OpNames.hasLostItsCase(family)) {
            throw cells.refusal("OP CODE " + BadInputException.quote(family)
                    + " is empty or has lost its letter case: pass the profile as the profiler wrote it");
        }
        String attributes = cells.get(Column.ATTRIBUTES);
        Key key = new Key(family, OpNames.function(attributes), (long) tiles(family, attributes));
        boolean timed = !number(Column.DURATION).isEmpty();
        double nanos = timed ? number(Column.DURATION).real(true) : 0;
        double gapNanos =
                number(Column.GAP).isEmpty() ? Double.NaN : number(Column.GAP).real(false);
        Optional<Loss> fault = timed ? Recorder.fault(key.tiles(), nanos / 1e9) : Optional.of(Loss.NO_DURATION);
        if (fault.isEmpty() && gapNanos < STALE_GAP_NANOS && -gapNanos >= nanos / 2) {
            fault = Optional.of(Loss.STALE_CLOCK);
        }
        return new Op(
                Cell.unbatched(key, fault.isEmpty() ? number(Column.DEVICE).whole() : 0),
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

    private Optional<Op.Run> run() {
        if (number(Column.TRACE_RUN).isEmpty()) {
            return Optional.empty();
        }
        header.require(Column.TRACE, file);
        return Optional.of(new Op.Run(
                number(Column.TRACE).whole(), number(Column.TRACE_RUN).whole()));
    }

    private double tiles(String family, String attributes) {
        boolean matmul = family.contains("Matmul");
        boolean byOutput = matmul || OpNames.isSizedByOutput(family);
        Optional<Tensor> sizing = tensor(byOutput ? OUTPUT : INPUT);
        Optional<Tensor> input = matmul && sizing.isPresent() ? tensor(INPUT) : Optional.empty();
        if (input.isPresent()) {
            long inner = OpNames.isFirstInputTransposed(attributes)
                    ? input.get().y()
                    : input.get().x();
            return sizing.get().tiles() * (double) Math.ceilDiv(inner, TILE_SIDE);
        }
        return sizing.or(() -> tensor(byOutput ? INPUT : OUTPUT))
                .map(Tensor::tiles)
                .orElse(0.0);
    }

    /** A deleted or emptied column must not pass for a tensor that the op does not have. */
    private Optional<Tensor> tensor(List<Column> shape) {
        List<Column> empty =
                shape.stream().filter(column -> number(column).isEmpty()).toList();
        if (empty.isEmpty()) {
            long[] sizes =
                    shape.stream().mapToLong(column -> number(column).whole()).toArray();
            return Optional.of(new Tensor(sizes[0], sizes[1], sizes[2], sizes[3]));
        }
        empty.forEach(column -> header.require(column, file));
        if (empty.size() < shape.size()) {
            throw cells.refusal(empty.getFirst().title
                    + " is empty and the rest of that shape is not: pass the profile as the profiler wrote it");
        }
        return Optional.empty();
    }

    private NumberColumn number(Column column) {
        NumberColumn number = numbers.get(column);
        if (number == null) {
            number = new NumberColumn(column, cells);
            numbers.put(column, number);
        }
        return number;
    }
}
