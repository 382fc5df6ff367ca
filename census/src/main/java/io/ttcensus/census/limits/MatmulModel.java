package io.ttcensus.census.limits;

import io.ttcensus.census.model.Architecture;
import io.ttcensus.census.model.Key;
import io.ttcensus.census.model.OpSpec;
import java.util.OptionalDouble;
import java.util.function.ToDoubleBiFunction;

/**
 * Predicts a matmul's time from its config.
 *
 * <p>A core works through its output block by block, and through each block in steps of {@code in0_block_w}. Within a step
 * its math, the two multicasts and all cores' reads from DRAM overlap, so the slowest sets the pace. The launch, the first
 * step's read, a fused activation and writing the output do not overlap.
 */
public record MatmulModel(ToDoubleBiFunction<MatmulConstant, Architecture> constants) {
    public static final MatmulModel FITTED = new MatmulModel(MatmulConstant::on);

    /** The model does not understand an op whose time it misses by more than this factor. */
    private static final double MAX_MISS = 1.4;

    private static final int UNCROWDED_CORES = 32;

    /** The time of one op, from its description alone. */
    public OptionalDouble seconds(Key key, OpSpec spec) {
        return Matmul.of(key, spec).stream()
                .mapToDouble(op -> seconds(op, Blocking.of(op, spec)))
                .findFirst();
    }

    /** The time after a change over the time before. With a guessed block, a narrower one is tried too, and the worse counts. */
    public double timeRatio(Matmul before, Blocking was, Matmul after, Blocking is) {
        double ratio = seconds(after, is) / seconds(before, was);
        return was.isStated() || !was.equals(is)
                ? ratio
                : Math.max(ratio, seconds(after, is.narrower()) / seconds(before, was.narrower()));
    }

    public static boolean explains(double modelSeconds, double measuredSeconds) {
        return modelSeconds < MAX_MISS * measuredSeconds && measuredSeconds < MAX_MISS * modelSeconds;
    }

    public double seconds(Matmul op, Blocking config) {
        Blocking.Kind kind = config.kind();
        int rows = op.rowsAtOnce(config.fusesBatch());
        double loops = (double) op.batch() * op.rows() / rows;
        int height = config.blockRows();
        int length = config.computedColumns(op);
        int coresDown = Math.ceilDiv(rows, config.coreRows());
        int coresAcross =
                Math.ceilDiv(op.columns(), kind == Blocking.Kind.DRAM_SHARDED ? length : config.coreColumns());
        if (kind == Blocking.Kind.BY_BATCHES) {
            long parts = Math.ceilDiv(op.batch() * op.rows(), config.coreRows());
            coresDown = (int) Math.min(parts, op.chip().cores());
            loops = (double) Math.ceilDiv(parts, coresDown);
        }
        double blocks = loops
                * Math.ceilDiv(config.coreRows(), height)
                * (kind == Blocking.Kind.DRAM_SHARDED ? 1 : Math.ceilDiv(config.coreColumns(), length));
        double tiles = (double) height * length;

        double math = mathCycles(op, config, tiles);
        double input = inputCycles(op, config, coresAcross);
        double weights = weightsCycles(op, config, coresDown);
        double dram = dramCycles(op, config, coresDown, coresAcross);
        // The overlap is imperfect, so a 6-norm stands for the maximum.
        double step = Math.cbrt(Math.sqrt(sixth(math) + sixth(input) + sixth(weights) + sixth(dram)));
        double block = (double) op.inner() / config.width() * step
                + (op.hasCostlyActivation() ? tiles * of(MatmulConstant.ACTIVATION, op) : 0);
        double first = Math.min(math, Math.max(dram, Math.max(input, weights)));
        // The weights' sender waits for every core to have written one block before it starts the next.
        double between = coresDown > 1 ? handshakeCycles(op, (double) coresDown * coresAcross - 1) : 0;
        double cycles = blocks * block + (blocks - 1) * between + writeCycles(op, config, coresAcross);
        return (of(MatmulConstant.LAUNCH, op) + first + cycles) / op.chip().clockHertz();
    }

    private double writeCycles(Matmul op, Blocking config, int coresAcross) {
        if (!op.output().isInDram()) {
            return 0;
        }
        // Where all cores write the same columns, the banks that hold most of a block's columns set the pace.
        int period = coresAcross == 1 ? bankPeriod(op.columns(), op) : 1;
        double crowding = (double) Math.ceilDiv(config.blockColumns(), period) * period / config.blockColumns();
        double bytes =
                (double) op.batch() * op.rows() * op.columns() * op.output().tileBytes();
        return crowding
                * bytes
                * op.chip().clockHertz()
                / (op.chip().dramBytesPerSecond() * of(MatmulConstant.WRITE, op));
    }

    /** Tiles are dealt to the banks in turn, so a column of a tensor this wide lies in only one bank of every so many. */
    private static int bankPeriod(int tilesAcross, Matmul op) {
        return Blocking.largestDivisor(op.chip().dramBanks(), each -> tilesAcross % each == 0);
    }

    private double mathCycles(Matmul op, Blocking config, double tiles) {
        double feed = config.blockRows() > 1
                ? of(MatmulConstant.FEED, op)
                        * (op.input().tileBytes() + op.weights().tileBytes())
                        / 2048
                : 0;
        double product = OpWork.CYCLES_PER_PASS * op.passes() + of(MatmulConstant.PRODUCT, op) + feed;
        double spill = of(MatmulConstant.SPILL, op) * (op.accumulatesInFp32() ? 2 : 1);
        return tiles * (config.width() * product + spill) + of(MatmulConstant.STEP, op);
    }

    private double inputCycles(Matmul op, Blocking config, int coresAcross) {
        if (op.input().isSharded() && coresAcross == 1) {
            return 0;
        }
        return handshakeCycles(op, coresAcross - 1)
                + (double) config.blockRows() * config.width() * op.input().tileBytes() / of(MatmulConstant.LINK, op);
    }

    private double weightsCycles(Matmul op, Blocking config, int coresDown) {
        if (config.kind() == Blocking.Kind.DRAM_SHARDED) {
            return 0;
        }
        int receivers = config.kind() == Blocking.Kind.BY_BATCHES ? 0 : coresDown - 1;
        double perTile =
                receivers > 0 ? op.weights().tileBytes() / of(MatmulConstant.LINK, op) : of(MatmulConstant.ISSUE, op);
        return handshakeCycles(op, receivers) + (double) config.width() * config.blockColumns() * perTile;
    }

    private double handshakeCycles(Matmul op, double receivers) {
        return of(MatmulConstant.HOP, op) + of(MatmulConstant.RECEIVER, op) * receivers;
    }

    private double dramCycles(Matmul op, Blocking config, int coresDown, int coresAcross) {
        double bytesPerCycle = op.chip().dramBytesPerSecond() / op.chip().clockHertz();
        double weightTiles = (double) config.width() * config.computedColumns(op);
        if (config.kind() == Blocking.Kind.DRAM_SHARDED) {
            double storing = Math.ceilDiv(op.columns(), config.coreColumns());
            double share = config.workers() == 1
                    ? of(MatmulConstant.SHARDED, op)
                    : of(MatmulConstant.WORKERS, op)
                            / (1
                                    + of(MatmulConstant.CROWDING, op)
                                            * Math.max(0, Math.log(UNCROWDED_CORES / storing) / Math.log(2)));
            // Each bank serves only its own workers, so the fullest sets the pace.
            return op.chip().dramBanks()
                    * config.workers()
                    * weightTiles
                    * op.weights().tileBytes()
                    / (bytesPerCycle * share);
        }
        double request = of(MatmulConstant.REQUEST, op);
        double bytes = 0;
        if (op.input().isInDram()) {
            int stride = bankPeriod(op.inner(), op);
            double crowding =
                    config.blockRows() > 1 || coresDown > 1 ? Math.max(1, (double) stride / config.width()) : 1;
            bytes += Math.pow(crowding, of(MatmulConstant.FEW_BANKS, op))
                    * coresDown
                    * config.blockRows()
                    * config.width()
                    * Math.max(op.input().tileBytes(), request);
        }
        if (op.weights().isInDram()) {
            int readers = config.kind() == Blocking.Kind.BY_BATCHES ? coresDown : coresAcross;
            bytes += readers * weightTiles * Math.max(op.weights().tileBytes(), request);
        }
        return bytes / (bytesPerCycle * of(MatmulConstant.INTERLEAVED, op));
    }

    private double of(MatmulConstant constant, Matmul op) {
        return constants.applyAsDouble(constant, op.chip().architecture());
    }

    private static double sixth(double value) {
        double cube = value * value * value;
        return cube * cube;
    }
}
