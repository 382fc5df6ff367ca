package io.ttcensus.census.model;

import io.ttcensus.census.model.time.Elapsed;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** A census's rows and steps in a quarter of the memory, for keeping many that are seldom read. */
public final class PackedCounts {
    private static final int WORDS = 3;

    private final List<Part> parts;

    /** {@code rest} has the cells that three words cannot hold: those with replays or failures, or with hours. */
    @SuppressWarnings("ArrayRecordComponent")
    private record Part(Workload rest, Cell[] cells, long[] words) {}

    public PackedCounts(Census census) {
        parts = census.workloads().stream().map(PackedCounts::pack).toList();
    }

    public Census unpack() {
        return new Census(parts.stream().map(PackedCounts::unpack).toList());
    }

    private static Part pack(Workload workload) {
        Map<Cell, Tally> rest = new LinkedHashMap<>();
        Cell[] cells = new Cell[workload.cells().size()];
        long[] words = new long[WORDS * cells.length];
        int count = 0;
        for (Map.Entry<Cell, Tally> cell : workload.cells().entrySet()) {
            Tally tally = cell.getValue();
            BigInteger femtos = tally.time().femtos();
            if (femtos.bitLength() < Long.SIZE && tally.withoutClean().equals(Tally.ZERO)) {
                words[WORDS * count] = tally.ops();
                words[WORDS * count + 1] = femtos.longValue();
                words[WORDS * count + 2] = Double.doubleToRawLongBits(tally.squaredSeconds());
                cells[count++] = cell.getKey();
            } else {
                rest.put(cell.getKey(), tally);
            }
        }
        return new Part(
                Workload.of(workload.name(), workload.clock(), rest, workload.steps()),
                Arrays.copyOf(cells, count),
                words);
    }

    private static Workload unpack(Part part) {
        Map<Cell, Tally> cells = LinkedHashMap.newLinkedHashMap(part.words().length / WORDS);
        cells.putAll(part.rest().cells());
        for (int i = 0; i < part.cells().length; i++) {
            Elapsed time = Elapsed.ofFemtos(part.words()[WORDS * i + 1]);
            double squares = Double.longBitsToDouble(part.words()[WORDS * i + 2]);
            cells.put(part.cells()[i], Tally.clean(part.words()[WORDS * i], time, squares));
        }
        return Workload.of(
                part.rest().name(), part.rest().clock(), cells, part.rest().steps());
    }
}
