package io.ttcensus.agent.source.profile;

import io.ttcensus.census.model.DeviceKey;
import io.ttcensus.census.model.Key;
import io.ttcensus.census.model.Limits;
import io.ttcensus.census.model.Loss;
import io.ttcensus.census.model.OpSpec;
import io.ttcensus.census.model.Recorder;
import io.ttcensus.census.model.Tensor;
import io.ttcensus.census.model.text.Names;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalLong;
import java.util.stream.Collectors;

/** Reads the current line as an op. */
final class OpParser {

    private static final int MAX_CHIPS = 4096;
    private static final List<Column> INPUT = Column.INPUTS.getFirst().sides();
    private static final List<Column> OUTPUT = Column.OUTPUTS.getFirst().sides();

    private final Path file;
    private final Header header;
    private final boolean deviceReport;
    private final Column nameColumn;
    private final Cells cells;
    private final List<Split> splits;
    private final Numbers numbers;

    private final Map<Long, PreviousOp> previous = new HashMap<>();

    OpParser(Path file, Header header, Cells cells, Numbers numbers, List<Split> splits) {
        this.file = file;
        this.header = header;
        deviceReport = header.isDeviceReport();
        nameColumn = header.nameColumn();
        this.cells = cells;
        this.numbers = numbers;
        this.splits = splits;
        splits.forEach(split -> header.require(split.column, file));
    }

    Op parse(String family, Optional<OpSpec> spec) {
        String attributes = cells.get(Column.ATTRIBUTES);
        Key key = new Key(
                family,
                OpNames.isCustom(family) ? kernels() : OpNames.function(attributes),
                deviceReport ? Key.UNKNOWN_TILES : (long) tiles(family, attributes));
        boolean timed = !cells.isEmpty(Column.DURATION);
        double nanos = timed ? CycleCounter.unwrapped(numbers.real(Column.DURATION, true)) : 0;
        double latencyNanos =
                cells.isEmpty(Column.GAP) ? Double.NaN : CycleCounter.unwrappedGap(numbers.real(Column.GAP, false));
        Optional<Loss> timeFault = timed ? Recorder.fault(1, nanos / 1e9) : Optional.of(Loss.NO_DURATION);
        long device = timeFault.isPresent() && cells.isEmpty(Column.DEVICE) ? 0 : numbers.whole(Column.DEVICE);
        OptionalDouble gapSeconds = OptionalDouble.empty();
        if (timeFault.isEmpty()) {
            PreviousOp previous = previousOn(device);
            boolean stale = previous.showsStale(cells.get(Column.SUB_DEVICE), nanos, latencyNanos);
            gapSeconds = previous.advance(cells.get(Column.SUB_DEVICE), nanos, latencyNanos, stale);
            timeFault = stale ? Optional.of(Loss.STALE_CLOCK) : timeFault;
        }
        return new Op(
                DeviceKey.unbatched(key, device),
                nanos / 1e9,
                gapSeconds,
                timeFault.or(() -> Recorder.fault(key.tiles(), 0)),
                run(),
                splits.isEmpty()
                        ? ""
                        : splits.stream()
                                .map(split -> split.valueIn(cells, numbers))
                                .collect(Collectors.joining(" ")),
                spec,
                numbers.optional(Column.CALL).stream()
                        .mapToLong(call -> (long) call)
                        .findFirst(),
                cells.isEmpty(Column.TRACE) ? OptionalLong.empty() : OptionalLong.of(numbers.whole(Column.TRACE)),
                Double.isFinite(latencyNanos) ? OptionalDouble.of(latencyNanos) : OptionalDouble.empty(),
                cycles());
    }

    private String kernels() {
        return OpNames.kernels(cells.get(Column.COMPUTE_KERNELS))
                .or(() -> OpNames.kernels(cells.get(Column.MOVEMENT_KERNELS)))
                .orElse(Names.NONE);
    }

    private PreviousOp previousOn(long device) {
        if (previous.size() == MAX_CHIPS && !previous.containsKey(device)) {
            previous.clear();
        }
        return previous.computeIfAbsent(device, _ -> new PreviousOp());
    }

    private Optional<Op.Cycles> cycles() {
        OptionalDouble start = numbers.optional(Column.KERNEL_START);
        OptionalDouble end = numbers.optional(Column.KERNEL_END);
        return start.isPresent() && end.isPresent() && end.getAsDouble() > start.getAsDouble()
                ? Optional.of(new Op.Cycles(start.getAsDouble(), end.getAsDouble()))
                : Optional.empty();
    }

    Line.HostOp parseHostOp() {
        return new Line.HostOp(
                cells.get(Column.OP_CODE),
                numbers.optional(Column.HOST_DURATION).stream()
                        .map(nanos -> nanos / 1e9)
                        .filter(time -> time <= Limits.MAX_SECONDS)
                        .findFirst());
    }

    String family() {
        String opCode = cells.get(nameColumn);
        String family = deviceReport && opCode.isEmpty() ? IdleChips.UNNAMED : OpNames.family(opCode);
        return OpNames.checked(family, nameColumn, cells);
    }

    private Optional<Op.Run> run() {
        if (cells.isEmpty(Column.TRACE_RUN)) {
            return Optional.empty();
        }
        header.require(Column.TRACE, file);
        return Optional.of(new Op.Run(numbers.whole(Column.TRACE), numbers.whole(Column.TRACE_RUN)));
    }

    private double tiles(String family, String attributes) {
        boolean matmul = family.contains("Matmul");
        boolean byOutput = matmul || OpNames.isSizedByOutput(family);
        Optional<Tensor> sizing = tensor(byOutput ? OUTPUT : INPUT);
        if (sizing.isPresent() && !matmul) {
            return sizing.get().tiles();
        }
        Optional<Tensor> other = tensor(byOutput ? INPUT : OUTPUT);
        if (sizing.isEmpty() || other.isEmpty()) {
            return sizing.or(() -> other).map(Tensor::tiles).orElse(0.0);
        }
        long inner = OpNames.isFirstInputTransposed(attributes)
                ? other.get().y()
                : other.get().x();
        return sizing.get().tiles() * (double) Math.ceilDiv(inner, Tensor.TILE_SIDE);
    }

    /** A tensor with only its shape filled in. */
    private Optional<Tensor> tensor(List<Column> sides) {
        for (Column side : sides) {
            if (cells.isEmpty(side)) {
                checkAbsent(sides);
                return Optional.empty();
            }
        }
        return Optional.of(new Tensor(
                numbers.whole(sides.get(0)),
                numbers.whole(sides.get(1)),
                numbers.whole(sides.get(2)),
                numbers.whole(sides.get(3)),
                "",
                "",
                ""));
    }

    /** A deleted or emptied column must not be mistaken for a tensor that the op does not have. */
    private void checkAbsent(List<Column> sides) {
        List<Column> empty = sides.stream().filter(cells::isEmpty).toList();
        empty.forEach(column -> header.require(column, file));
        if (empty.size() < sides.size()) {
            throw cells.refusal(empty.getFirst().title
                    + " is empty and the rest of that shape is not: pass the profile as the profiler wrote it");
        }
    }
}
