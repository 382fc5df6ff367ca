package io.ttcensus.agent.source.profile;

import io.ttcensus.agent.io.BadInputException;
import io.ttcensus.census.limits.Blocking;
import io.ttcensus.census.model.DeviceKey;
import io.ttcensus.census.model.Hardware;
import io.ttcensus.census.model.Key;
import io.ttcensus.census.model.Loss;
import io.ttcensus.census.model.OpConfig;
import io.ttcensus.census.model.OpSpec;
import io.ttcensus.census.model.Recorder;
import io.ttcensus.census.model.Tensor;
import io.ttcensus.census.model.text.Names;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * One op of tt-perf-report's CSV. Only a matmul or a convolution has a shape there, and so a width.
 *
 * @param device the op's chip or, where chips were merged, the one on which it took longest
 * @param nanos 0 where its time is not known
 * @param gapNanos NaN where it is not known
 * @param share its time and gap as a percentage of the file's, or 0
 */
record PerfReportLine(
        long line,
        Key key,
        long device,
        OptionalLong call,
        double nanos,
        double gapNanos,
        double share,
        OpSpec spec,
        String splitValues) {
    /** A name, then perhaps "b={32} x 32 x 5120 x 10240", then perhaps a convolution's or a halo's settings. */
    private static final Pattern OP_CODE = Pattern.compile(
            "(?<name>[^\\s<]*(?:<.*>)?)(?:\\s+(?:b=\\{(?<b>\\d{1,9})}\\s+x\\s+)?(?<m>\\d{1,9})\\s+x\\s+(?<k>\\d{1,9})\\s+x\\s+(?<n>\\d{1,9}))?(?<rest>.*)",
            Pattern.DOTALL);

    /** Equal specs share one object in {@code specs}, to save memory. */
    static PerfReportLine parse(Cells cells, Numbers numbers, List<Split> splits, Map<OpSpec, OpSpec> specs) {
        Matcher code = OP_CODE.matcher(cells.get(Column.OP_CODE).replaceAll("\\h", " "));
        String family =
                OpNames.checked(code.matches() ? OpNames.family(code.group("name")) : "", Column.OP_CODE, cells);
        boolean isSharded = isSharded(cells);
        Column.OfTensor first = Column.INPUTS.getFirst();
        Tensor input = Tensor.withoutShape(word(cells, first.type()), word(cells, first.memory()));
        Tensor second =
                Tensor.withoutShape(word(cells, Column.INPUTS.get(1).type()), isSharded ? "DRAM_WIDTH_SHARDED" : "");
        // ttnn allows no other output for a DRAM-sharded matmul.
        Tensor output = Tensor.withoutShape(word(cells, Column.OUTPUT_TYPE), isSharded ? "L1_WIDTH_SHARDED" : "");
        long tiles = Key.UNKNOWN_TILES;
        if (code.group("m") != null) {
            long batch = code.group("b") == null ? 1 : Long.parseLong(code.group("b"));
            long m = Long.parseLong(code.group("m"));
            long k = Long.parseLong(code.group("k"));
            long n = Long.parseLong(code.group("n"));
            input = input.withShape(batch, m, k);
            second = second.withShape(1, k, n);
            output = output.withShape(batch, m, n);
            tiles = (long)
                    (output.tiles() * (family.contains("Matmul") ? (double) Math.ceilDiv(k, Tensor.TILE_SIDE) : 1));
        }
        if (family.contains("Matmul") && code.group("m") == null) {
            throw cells.refusal(
                    "a matmul's OP Code has no shape such as \"32 x 4096 x 1024\": pass the file as tt-perf-report wrote it");
        }
        // For a DRAM-sharded matmul the tool writes 12 cores, whatever ran.
        long cores = isSharded ? 0 : whole(cells, numbers, Column.CORES_USED).orElse(0);
        Map<String, String> config = new LinkedHashMap<>();
        if (isSharded) {
            config.put(OpConfig.PROGRAM_CONFIG, Blocking.Kind.DRAM_SHARDED.className);
        }
        whole(cells, numbers, Column.BLOCK_WIDTH).ifPresent(size -> config.put(OpConfig.BLOCK_WIDTH, "" + size));
        whole(cells, numbers, Column.SUBBLOCK_HEIGHT).ifPresent(size -> config.put("out_subblock_h", "" + size));
        whole(cells, numbers, Column.SUBBLOCK_WIDTH).ifPresent(size -> config.put("out_subblock_w", "" + size));
        OpSpec spec = new OpSpec(
                Stream.of(input, second).filter(PerfReportLine::exists).toList(),
                Stream.of(output).filter(PerfReportLine::exists).toList(),
                cores > 0 ? OptionalInt.of((int) Math.min(cores, Integer.MAX_VALUE)) : OptionalInt.empty(),
                OpSpec.fidelityNamed(cells.get(Column.FIDELITY).split("\\h", 2)[0]),
                false,
                Integer.toHexString(code.group("rest").strip().hashCode()),
                new OpConfig(config),
                Hardware.UNKNOWN,
                OpSpec.Observed.NOTHING);
        return new PerfReportLine(
                cells.line(),
                new Key(family, Names.NONE, tiles),
                whole(cells, numbers, Column.SLOWEST_DEVICE).orElse(0),
                whole(cells, numbers, Column.CALL),
                isBlank(cells, Column.MICROS) ? 0 : 1e3 * numbers.real(Column.MICROS, true),
                isBlank(cells, Column.GAP_MICROS)
                        ? Double.NaN
                        : CycleCounter.unwrappedGap(1e3 * numbers.real(Column.GAP_MICROS, false)),
                numbers.optional(Column.SHARE).orElse(0),
                specs.computeIfAbsent(spec, _ -> spec),
                splits.stream().map(split -> split.valueIn(spec)).collect(Collectors.joining(" ")));
    }

    private static boolean isBlank(Cells cells, Column column) {
        return cells.isEmpty(column) || cells.get(column).equalsIgnoreCase("nan");
    }

    private static boolean exists(Tensor tensor) {
        return tensor.hasShape() || !tensor.type().isEmpty();
    }

    /** A spreadsheet writes True and False in its own language, so any other word is refused. */
    private static boolean isSharded(Cells cells) {
        return switch (cells.get(Column.DRAM_SHARDED).toLowerCase(Locale.ROOT)) {
            case "true", "1" -> true;
            case "false", "0", "" -> false;
            default ->
                throw cells.refusal(Column.DRAM_SHARDED.title + " "
                        + BadInputException.quote(cells.get(Column.DRAM_SHARDED))
                        + " is neither True nor False: pass the file as tt-perf-report wrote it");
        };
    }

    private static String word(Cells cells, Column column) {
        return isBlank(cells, column) ? "" : Tensor.word(OpNames.memory(cells.get(column)));
    }

    private static OptionalLong whole(Cells cells, Numbers numbers, Column column) {
        return isBlank(cells, column) ? OptionalLong.empty() : OptionalLong.of(numbers.whole(column));
    }

    /** The call without its chip's bits, which is the same on every chip. */
    long meshCall() {
        return call.orElse(0) >> CallSet.CHIP_BITS;
    }

    Op toOp(long chip, PreviousOp previous) {
        Optional<Loss> fault = nanos == 0 ? Optional.of(Loss.NO_DURATION) : Recorder.fault(1, nanos / 1e9);
        OptionalDouble gapSeconds = OptionalDouble.empty();
        if (fault.isEmpty()) {
            boolean stale = previous.showsStale("", nanos, gapNanos);
            gapSeconds = previous.advance("", nanos, gapNanos, stale);
            fault = stale ? Optional.of(Loss.STALE_CLOCK) : fault;
        }
        return new Op(
                DeviceKey.unbatched(key, chip),
                Math.rint(nanos * 1e6) / 1e15,
                gapSeconds,
                fault.or(() -> Recorder.fault(key.tiles(), 0)),
                Optional.empty(),
                splitValues,
                Optional.of(spec),
                OptionalLong.empty(),
                OptionalLong.empty(),
                OptionalDouble.empty(),
                Optional.empty());
    }
}
