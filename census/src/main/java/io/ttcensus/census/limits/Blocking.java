package io.ttcensus.census.limits;

import io.ttcensus.census.model.OpConfig;
import io.ttcensus.census.model.OpSpec;
import java.util.Arrays;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;

/**
 * How a program config divides a matmul among cores, in tiles.
 *
 * @param width in0_block_w: how much of the inner side one step takes
 * @param coreRows with {@code coreColumns}, one core's part of the output. With weights sharded in DRAM, that is what a core
 *     stores, and not what one computes.
 * @param blockRows with {@code blockColumns}, the block of that part which is computed at once
 * @param workers for each DRAM bank
 * @param isStated whether the config was read. Otherwise it is filled in as ttnn's defaults would be.
 */
public record Blocking(
        Kind kind,
        int width,
        int coreRows,
        int coreColumns,
        int blockRows,
        int blockColumns,
        boolean fusesBatch,
        int workers,
        boolean isStated) {
    /** What each core needs of its L1 besides the matmul's buffers. */
    private static final int RESERVED_BYTES = 111_488;

    private static final int USUAL_WIDTH = 8;
    private static final int MAX_DIVISOR = 16;

    public enum Kind {
        /** The input is multicast, and cores split the columns. */
        BY_COLUMNS("MultiCast1D"),
        /** The weights are multicast, and cores split the rows. */
        BY_ROWS("MultiCast1D"),
        BY_BLOCKS("MultiCast"),
        DRAM_SHARDED("MultiCastDRAMSharded"),
        /** Each core takes whole batches, without multicast. */
        BY_BATCHES("");

        public final String className;

        Kind(String part) {
            className = "MatmulMultiCoreReuse" + part + "ProgramConfig";
        }
    }

    public static Blocking of(Matmul op, OpSpec spec) {
        OpConfig config = spec.config();
        int cores = spec.cores().orElse(op.chip().cores());
        Optional<Kind> named = namedKind(op, config, cores);
        Kind kind = named.orElseGet(() -> defaultKind(op, cores));
        boolean fused = config.has("fuse_batch")
                ? config.isOn("fuse_batch")
                : op.input().isSharded() || kind == Kind.DRAM_SHARDED;
        int rows = op.rowsAtOnce(fused);
        Grid grid = Grid.statedIn(config).or(() -> Grid.of(op.chip())).orElse(new Grid(8, 8));
        int coreRows = config.size("per_core_M")
                .orElse(
                        switch (kind) {
                            case BY_COLUMNS, DRAM_SHARDED -> rows;
                            case BY_ROWS -> Math.ceilDiv(rows, cores);
                            case BY_BLOCKS -> Math.ceilDiv(rows, grid.y());
                            case BY_BATCHES -> (int) Math.min(1 << 24, Math.ceilDiv(op.batch() * rows, cores));
                        });
        int coreColumns = config.size("per_core_N")
                .orElse(
                        switch (kind) {
                            case BY_COLUMNS -> Math.ceilDiv(op.columns(), cores);
                            case DRAM_SHARDED -> Math.ceilDiv(op.columns(), 32);
                            case BY_ROWS, BY_BATCHES -> op.columns();
                            case BY_BLOCKS -> Math.ceilDiv(op.columns(), grid.x());
                        });
        OptionalInt width = config.size(OpConfig.BLOCK_WIDTH);
        boolean knowsCores = config.has("per_core_N")
                || kind == Kind.DRAM_SHARDED
                || (rows == 1 && spec.cores().isPresent());
        Blocking blocking = new Blocking(
                kind,
                width.orElseGet(() -> defaultWidth(op, kind, named.isPresent(), grid, cores)),
                coreRows,
                coreColumns,
                config.size("out_block_h").orElse(coreRows),
                config.size("out_block_w").orElse(coreColumns),
                fused,
                config.size(OpConfig.WORKERS).orElse(1),
                named.isPresent() && width.isPresent() && knowsCores);
        return width.isPresent() ? blocking : blocking.halvedToFit(op);
    }

    private static Optional<Kind> namedKind(Matmul op, OpConfig config, int cores) {
        boolean byColumns =
                config.has("mcast_in0") ? config.isOn("mcast_in0") : op.rows() == 1 && cores <= op.columns();
        return Arrays.stream(Kind.values())
                .filter(kind -> kind.className.equals(config.text(OpConfig.PROGRAM_CONFIG)))
                .filter(kind -> kind != Kind.BY_COLUMNS || byColumns)
                .findFirst();
    }

    private static Kind defaultKind(Matmul op, int cores) {
        int all = op.chip().cores();
        if (op.weights().memory().equals("DRAM_WIDTH_SHARDED")
                && op.rows() == 1
                && op.input().isSharded()) {
            return Kind.DRAM_SHARDED;
        }
        if (op.input().isSharded()) {
            return switch (op.input().memory()) {
                case "L1_BLOCK_SHARDED" -> Kind.BY_BLOCKS;
                case "L1_WIDTH_SHARDED" -> Kind.BY_COLUMNS;
                default -> op.hasBatchedWeights() ? Kind.BY_BATCHES : Kind.BY_ROWS;
            };
        }
        if (op.rows() == 1 || (cores == coresFor(op.columns(), all) && op.columns() > 4L * op.rows())) {
            return Kind.BY_COLUMNS;
        }
        return cores == coresFor(op.rows(), all) && op.rows() > 8L * op.columns() ? Kind.BY_ROWS : Kind.BY_BLOCKS;
    }

    private static int coresFor(int tiles, int available) {
        return Math.ceilDiv(tiles, Math.ceilDiv(tiles, available));
    }

    /** ttnn's default is narrow. People who write a config take the widest block, up to 8, that divides the input's shard. */
    private static int defaultWidth(Matmul op, Kind kind, boolean isHandWritten, Grid grid, int cores) {
        int narrow = op.inner() % 2 == 0 ? 2 : 1;
        return switch (kind) {
            case DRAM_SHARDED ->
                op.inner() % cores == 0 && cores > op.chip().dramBanks()
                        ? largestDivisor(op.inner() / cores, each -> each <= USUAL_WIDTH)
                        : 4;
            case BY_COLUMNS -> isHandWritten ? USUAL_WIDTH : narrow;
            case BY_ROWS -> op.input().isSharded() ? op.inner() : narrow;
            case BY_BLOCKS -> op.inner() % grid.x() == 0 ? op.inner() / grid.x() : 1;
            case BY_BATCHES -> op.inner();
        };
    }

    /** Up to 16. The test must be true of 1. */
    public static int largestDivisor(int number, IntPredicate test) {
        return IntStream.iterate(Math.min(number, MAX_DIVISOR), each -> each - 1)
                .filter(each -> number % each == 0 && test.test(each))
                .findFirst()
                .orElseThrow();
    }

    private Blocking halvedToFit(Matmul op) {
        if (kind == Kind.DRAM_SHARDED || bufferBytes(op) <= op.chip().architecture().l1BytesPerCore) {
            return this;
        }
        if (width > USUAL_WIDTH) {
            return narrower().halvedToFit(op);
        }
        return (blockRows >= blockColumns
                        ? withBlock(width, Math.ceilDiv(blockRows, 2), blockColumns)
                        : withBlock(width, blockRows, Math.ceilDiv(blockColumns, 2)))
                .halvedToFit(op);
    }

    Blocking narrower() {
        return withBlock(Math.max(1, width / 2), blockRows, blockColumns);
    }

    private Blocking withBlock(int otherWidth, int rows, int columns) {
        return new Blocking(kind, otherWidth, coreRows, coreColumns, rows, columns, fusesBatch, workers, isStated);
    }

    /** The columns that a core computes at once. */
    int computedColumns(Matmul op) {
        return kind == Kind.DRAM_SHARDED ? Math.ceilDiv(op.columns(), op.chip().dramBanks() * workers) : blockColumns;
    }

    /** What it needs of a core's L1. Inputs are buffered twice, and weights that are sharded in DRAM three times. */
    public double bufferBytes(Matmul op) {
        double columns = computedColumns(op);
        double sums = op.accumulatesInFp32() ? 4096 : op.output().tileBytes() < 2048 ? 2048 : 0;
        return RESERVED_BYTES
                + 2.0 * blockRows * width * op.input().tileBytes()
                + (kind == Kind.DRAM_SHARDED ? 3.0 : 2.0)
                        * width
                        * columns
                        * op.weights().tileBytes()
                + blockRows * columns * (op.output().tileBytes() + sums);
    }
}
