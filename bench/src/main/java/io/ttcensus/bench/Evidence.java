package io.ttcensus.bench;

import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.NamedCsvRecord;
import io.ttcensus.census.limits.Blocking;
import io.ttcensus.census.limits.Matmul;
import io.ttcensus.census.limits.MatmulModel;
import io.ttcensus.census.model.Board;
import io.ttcensus.census.model.Key;
import io.ttcensus.census.model.OpConfig;
import io.ttcensus.census.model.OpSpec;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.function.BinaryOperator;

/** One measured matmul, described as a profile would describe it. {@code group} is its chip and shape. */
record Evidence(String source, String group, Matmul op, Blocking config, double seconds) {
    private static final Key KEY = new Key("Matmul", "-", 1);
    private static final Map<String, String> TYPES =
            Map.of("FP32", "FLOAT32", "BF16", "BFLOAT16", "BFP8", "BFLOAT8_B", "BFP4", "BFLOAT4_B", "", "BFLOAT16");
    private static final Map<String, Blocking.Kind> KINDS = Map.of(
            "1d_in0", Blocking.Kind.BY_COLUMNS,
            "1d_in1", Blocking.Kind.BY_ROWS,
            "2d", Blocking.Kind.BY_BLOCKS,
            "dram_sharded", Blocking.Kind.DRAM_SHARDED,
            "reuse", Blocking.Kind.BY_BATCHES);
    private static final Map<String, String> SETTINGS = Map.of(
            "in0_block_w", OpConfig.BLOCK_WIDTH,
            "per_core_M", "per_core_M",
            "per_core_N", "per_core_N",
            "out_block_h", "out_block_h",
            "out_block_w", "out_block_w",
            "fuse_batch", "fuse_batch",
            "workers_per_bank", OpConfig.WORKERS,
            "fp32_acc", "fp32_dest_acc_en",
            "activation", "fused_activation");

    /** The rows of ttnn's plain matmul whose weights' type is known. */
    static List<Evidence> read(Path file) throws IOException {
        try (CsvReader<NamedCsvRecord> csv = CsvReader.builder().ofNamedCsvRecord(file)) {
            return csv.stream()
                    .filter(row -> row.getField("op").equals("matmul")
                            && !row.getField("w_dtype").isEmpty())
                    .map(Evidence::of)
                    .toList();
        }
    }

    private static Evidence of(NamedCsvRecord row) {
        BinaryOperator<String> or =
                (column, otherwise) -> row.getField(column).isEmpty() ? otherwise : row.getField(column);
        String rows = row.getField("batch") + "x" + row.getField("M_pad") + "x";
        String inner = row.getField("K_pad");
        String columns = row.getField("N_pad");
        String kind = row.getField("config");
        StringJoiner text = new StringJoiner(" ")
                .add("in=" + rows + inner
                        + tensor(
                                row,
                                "in0_dtype",
                                or.apply("in0_mem", kind.isEmpty() ? "DRAM_INTERLEAVED" : "L1_INTERLEAVED")))
                .add("in=" + row.getField("weights_batch") + "x" + inner + "x" + columns
                        + tensor(row, "w_dtype", or.apply("w_mem", "DRAM_INTERLEAVED")))
                .add("out=" + rows + columns + tensor(row, "out_dtype", or.apply("out_mem", "L1_INTERLEAVED")))
                .add("cores=" + row.getField("cores"))
                .add("fidelity=" + or.apply("fidelity", "LoFi"))
                .add("chip=" + (row.getField("board").equals("p100") ? Board.P100A : row.getField("arch")))
                .add("chip_cores=" + or.apply("chip_cores", "110"));
        if (KINDS.containsKey(kind)) {
            text.add("config.program_config=" + KINDS.get(kind).className)
                    .add("config.mcast_in0=" + (kind.equals("1d_in0") ? 1 : 0));
        }
        SETTINGS.forEach((column, name) -> text.add("config." + name + "=" + row.getField(column)));
        OpSpec spec = OpSpec.parse(text.toString()).orElseThrow();
        Matmul op = Matmul.of(KEY, spec).orElseThrow();
        return new Evidence(
                row.getField("source"),
                row.getField("group") + " " + row.getField("activation"),
                op,
                Blocking.of(op, spec),
                Double.parseDouble(row.getField("us")) / 1e6);
    }

    private static String tensor(NamedCsvRecord row, String typeColumn, String memory) {
        return ":" + TYPES.get(row.getField(typeColumn)) + ":TILE:" + memory;
    }

    /** Sources with the same authors, card and shapes are left out together. */
    String authors() {
        return source.startsWith("bio") ? "bio" : source;
    }

    double predictedBy(MatmulModel model) {
        return model.seconds(op, config);
    }
}
