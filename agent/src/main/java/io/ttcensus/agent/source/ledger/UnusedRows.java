package io.ttcensus.agent.source.ledger;

import io.ttcensus.census.model.Cell;
import io.ttcensus.census.model.Key;
import io.ttcensus.census.model.Tally;
import io.ttcensus.census.model.Variant;
import io.ttcensus.census.model.Workload;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;

/**
 * Makes room under a name that still has a process, whose counters may end and must not fall. The rows that no process
 * uses become one for each family, so every sum by family, chip or workload stays as it was.
 */
final class UnusedRows {

    private UnusedRows() {}

    static Workload merged(Workload ended, Set<Key> inUse) {
        Map<Cell, Tally> cells = new LinkedHashMap<>();
        ended.cells().forEach((cell, tally) -> {
            Key key = inUse.contains(cell.key()) ? cell.key() : cell.key().merged();
            cells.merge(new Cell(key, cell.device(), cell.depth()), tally, Tally::plus);
        });
        Map<Variant, Tally> variants = new LinkedHashMap<>(ended.variants());
        variants.keySet().removeIf(variant -> !inUse.contains(variant.cell().key()));
        return ended.with(cells, variants, ended.steps());
    }
}
