package io.ttcensus.census.advice;

import io.ttcensus.census.limits.Blocking;
import io.ttcensus.census.limits.Grid;
import io.ttcensus.census.limits.Matmul;
import io.ttcensus.census.model.Architecture;
import io.ttcensus.census.model.Board;
import io.ttcensus.census.model.Key;
import io.ttcensus.census.model.OpConfig;
import io.ttcensus.census.model.OpSpec;
import io.ttcensus.census.model.Tensor;
import io.ttcensus.census.model.text.Names;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Lists the legal configs of a matmul whose present one was read. The rules are those of ttnn's own validation. */
final class ConfigSearch {
    /** The rest of L1 is left for the model's other tensors, which a profile does not show. */
    private static final double USABLE_L1 = 0.75;

    private static final int MAX_WIDTH = 32;
    private static final int MAX_INPUT_CORES = 64;
    private static final int MIN_INPUT_CORES = 4;
    private static final int MAX_WORKERS = 3;
    /** A resharding op with the gap before it, from decode profiles of both architectures. */
    private static final double RESHARD_CYCLES = 2000;

    private static final double RESHARD_BYTES_PER_CYCLE = 256;
    /** An activation with a parameter can be written again only if that was read. */
    private static final Pattern KNOWN_ACTIVATION = Pattern.compile("|RELU|SILU|[A-Z]+_\\d+(\\.\\d+)?");

    private final Matmul op;
    private final Blocking now;
    private final OpSpec spec;
    private final Optional<Grid> stated;
    private final Optional<Grid> whole;
    private final double budgetBytes;
    private final List<Candidate> found = new ArrayList<>();

    private ConfigSearch(Matmul op, Blocking now, OpSpec spec) {
        this.op = op;
        this.now = now;
        this.spec = spec;
        stated = Grid.statedIn(spec.config());
        // A Blackhole has 110 to 130 cores, and only its source or its board says how many.
        boolean knowsCores = spec.hardware().cores().isPresent()
                || spec.hardware()
                        .board()
                        .filter(board -> board != Board.BLACKHOLE && board != Board.WORMHOLE)
                        .isPresent();
        whole = stated.filter(grid -> grid.cores() >= op.chip().cores())
                .or(() -> Grid.of(op.chip()).filter(_ -> knowsCores))
                .or(() -> stated);
        budgetBytes =
                Math.max(now.bufferBytes(op), USABLE_L1 * op.chip().architecture().l1BytesPerCore - residentBytes());
    }

    /** Whether all that another config must keep is known. A tall matmul's sharded input fixes its config. */
    static boolean canChange(Key key, Matmul op, Blocking now, OpSpec spec) {
        OpConfig config = spec.config();
        boolean losesActivation = !key.function().equals(Names.NONE) && !config.has("fused_activation");
        return now.isStated()
                && now.kind() != Blocking.Kind.BY_BATCHES
                && !losesActivation
                && KNOWN_ACTIVATION.matcher(config.text("fused_activation")).matches()
                && Stream.of("transpose_b", "untilize_out", "hop_cores").noneMatch(config::isOn)
                && op.inner() % now.width() == 0
                && (now.kind() == Blocking.Kind.DRAM_SHARDED
                        ? config.has("per_core_N") && op.batch() * op.rows() == 1
                        : !op.weights().isSharded() && (!op.input().isSharded() || isOfDecode(op, now)));
    }

    /** {@code op} may have another precision than the spec. */
    static List<Candidate> of(Matmul op, Blocking now, OpSpec spec) {
        ConfigSearch search = new ConfigSearch(op, now, spec);
        if (now.kind() == Blocking.Kind.DRAM_SHARDED) {
            search.addDramSharded();
            search.addInterleavedInstead();
        } else {
            search.addInterleaved();
            search.addDramShardedInstead();
        }
        return search.found;
    }

    private static boolean isOfDecode(Matmul op, Blocking now) {
        return op.batch() == 1 && op.rows() == 1 && now.kind() != Blocking.Kind.BY_BLOCKS;
    }

    private void addInterleaved() {
        // The width of a sharded input's shards is not known, and the block must divide it.
        Matmul read = op.input().isSharded()
                ? moved("L1_INTERLEAVED", op.weights().memory(), op.output().memory())
                : op;
        double reshard = op.input().isSharded() ? reshardSeconds(op.inner(), op.input()) : 0;
        int rows = op.rowsAtOnce(now.fusesBatch());
        int cores = Math.ceilDiv(rows, now.coreRows()) * Math.ceilDiv(op.columns(), now.coreColumns());
        Optional<Grid> present = stated.or(() -> whole).filter(grid -> grid.cores() >= cores);
        present.ifPresent(grid ->
                addBlocks(Candidate.Route.BLOCKS, read, now.kind(), grid, now.coreRows(), now.coreColumns(), reshard));
        if (whole.isEmpty() || op.output().isSharded() || spec.config().isOn("transpose_mcast")) {
            return;
        }
        Grid grid = whole.get();
        switch (now.kind()) {
            case BY_COLUMNS ->
                columnsPerCore(grid)
                        .filter(columns -> columns != now.coreColumns())
                        .forEach(columns ->
                                addBlocks(Candidate.Route.GRID, read, now.kind(), grid, rows, columns, reshard));
            case BY_ROWS ->
                addBlocks(
                        Candidate.Route.GRID,
                        read,
                        now.kind(),
                        grid,
                        Math.ceilDiv(rows, grid.cores()),
                        op.columns(),
                        reshard);
            default ->
                addBlocks(
                        Candidate.Route.GRID,
                        read,
                        now.kind(),
                        grid,
                        Math.ceilDiv(rows, grid.y()),
                        Math.ceilDiv(op.columns(), grid.x()),
                        reshard);
        }
    }

    /** Fewer cores can be faster, since each one that receives the input lengthens every step. */
    private IntStream columnsPerCore(Grid grid) {
        return IntStream.rangeClosed(3, 12)
                .map(twelfths -> Math.ceilDiv(op.columns(), Math.max(1, grid.cores() * twelfths / 12)))
                .distinct();
    }

    private void addBlocks(
            Candidate.Route route,
            Matmul read,
            Blocking.Kind kind,
            Grid grid,
            int coreRows,
            int coreColumns,
            double reshard) {
        // A block of one row, or narrower than L1 allows, was slower in nearly every measurement.
        int[] heights = divisors(coreRows)
                .filter(height -> height > 1 || coreRows == 1 || now.blockRows() == 1)
                .toArray();
        int[] lengths = divisors(coreColumns).toArray();
        for (int width : widths()) {
            for (int height : op.output().isSharded() ? new int[] {coreRows} : heights) {
                for (int i = lengths.length - 1; i >= (op.output().isSharded() ? lengths.length - 1 : 0); i--) {
                    Blocking config = new Blocking(
                            kind, width, coreRows, coreColumns, height, lengths[i], now.fusesBatch(), 1, true);
                    if (config.bufferBytes(read) <= budgetBytes) {
                        found.add(new Candidate(route, read, config, Optional.of(grid), 0, reshard));
                        break;
                    }
                }
            }
        }
    }

    private void addDramSharded() {
        int bankColumns = Math.ceilDiv(op.columns(), op.chip().dramBanks());
        int most = op.chip().architecture() == Architecture.BLACKHOLE ? MAX_WORKERS : 1;
        for (int workers = 1; workers <= most; workers++) {
            if (bankColumns % workers == 0) {
                Candidate.Route route = workers == now.workers() ? Candidate.Route.BLOCKS : Candidate.Route.WORKERS;
                for (int width : widths()) {
                    // The present block divides the input's shard, and so does any divisor of it.
                    int cores = now.width() % width == 0 ? 0 : inputCores(width);
                    if (cores > 0 || now.width() % width == 0) {
                        addDramSharded(
                                route,
                                op,
                                width,
                                now.coreColumns(),
                                workers,
                                cores,
                                cores == 0 ? 0 : reshardSeconds(op.inner(), op.input()));
                    }
                }
            }
        }
    }

    /** Only with one worker a bank, since few measurements have more. */
    private void addDramShardedInstead() {
        if (!isOfDecode(op, now)
                || spec.inputs().size() > 2
                || op.output().isSharded()
                || !op.weights().isInDram()
                || op.hasCostlyActivation()) {
            return;
        }
        Matmul sharded = moved("L1_WIDTH_SHARDED", "DRAM_WIDTH_SHARDED", "L1_WIDTH_SHARDED");
        double reshard = reshardSeconds(op.inner(), op.input()) + reshardSeconds(op.columns(), op.output());
        for (int width : widths()) {
            int cores = inputCores(width);
            if (cores > 0 && op.columns() % cores == 0) {
                addDramSharded(Candidate.Route.WEIGHTS_LAYOUT, sharded, width, op.columns() / cores, 1, cores, reshard);
            }
        }
    }

    private void addDramSharded(
            Candidate.Route route,
            Matmul read,
            int width,
            int coreColumns,
            int workers,
            int inputCores,
            double reshard) {
        Blocking config =
                new Blocking(Blocking.Kind.DRAM_SHARDED, width, 1, coreColumns, 1, coreColumns, true, workers, true);
        if (config.bufferBytes(read) <= budgetBytes) {
            found.add(new Candidate(route, read, config, whole, inputCores, reshard));
        }
    }

    private void addInterleavedInstead() {
        if (spec.inputs().size() > 2) {
            return;
        }
        Matmul read = moved("L1_INTERLEAVED", "DRAM_INTERLEAVED", "L1_INTERLEAVED");
        double reshard = reshardSeconds(op.inner(), op.input()) + reshardSeconds(op.columns(), op.output());
        whole.ifPresent(grid -> columnsPerCore(grid)
                .forEach(columns -> addBlocks(
                        Candidate.Route.WEIGHTS_LAYOUT, read, Blocking.Kind.BY_COLUMNS, grid, 1, columns, reshard)));
    }

    /** The most cores whose shards of the input are whole blocks, or 0. */
    private int inputCores(int width) {
        int most = Math.min(MAX_INPUT_CORES, whole.map(Grid::cores).orElse(0));
        return divisors(op.inner() / width)
                .filter(cores -> cores >= MIN_INPUT_CORES && cores <= most)
                .boxed()
                .max(Comparator.comparing((Integer cores) -> op.columns() % cores == 0)
                        .thenComparing(cores -> cores))
                .orElse(0);
    }

    private int[] widths() {
        return divisors(op.inner())
                .filter(width -> width <= MAX_WIDTH || width == now.width())
                .toArray();
    }

    private static IntStream divisors(int number) {
        return IntStream.rangeClosed(1, (int) Math.sqrt(number))
                .filter(each -> number % each == 0)
                .flatMap(each -> IntStream.of(each, number / each))
                .distinct()
                .sorted();
    }

    private Matmul moved(String input, String weights, String output) {
        return op.with(
                new Matmul.Operand(op.input().tileBytes(), input),
                new Matmul.Operand(op.weights().tileBytes(), weights),
                new Matmul.Operand(op.output().tileBytes(), output),
                op.passes());
    }

    private double reshardSeconds(int tiles, Matmul.Operand tensor) {
        return (RESHARD_CYCLES + tiles * tensor.tileBytes() / RESHARD_BYTES_PER_CYCLE)
                / op.chip().clockHertz();
    }

    /** Each core's share of the op's own tensors in L1. */
    private double residentBytes() {
        return spec.tensors()
                        .filter(tensor -> tensor.isKnown() && !tensor.isInDram())
                        .mapToDouble(Tensor::bytes)
                        .sum()
                / op.chip().cores();
    }
}
