package io.ttcensus.census.advice;

import io.ttcensus.census.limits.Blocking;
import io.ttcensus.census.limits.Grid;
import io.ttcensus.census.limits.Matmul;
import io.ttcensus.census.limits.MatmulModel;
import io.ttcensus.census.model.OpConfig;
import io.ttcensus.census.model.OpSpec;
import io.ttcensus.census.model.Tensor;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Writes a change out: its new settings, and Python for them. */
final class ChangeWriter {
    private static final int LINE_WIDTH = 88;
    private static final Set<String> FLAGS = Set.of("fuse_batch", "mcast_in0", "transpose_mcast");

    private final OpSpec spec;
    private final OpSpec precision;
    private final Candidate present;
    private final Candidate next;

    private ChangeWriter(OpSpec spec, OpSpec precision, Candidate present, Candidate next) {
        this.spec = spec;
        this.precision = precision;
        this.present = present;
        this.next = next;
    }

    /** {@code precision} is the spec with the new fidelity and type of weights. */
    static Change of(Change.Kind kind, OpSpec spec, OpSpec precision, Candidate present, Candidate next) {
        ChangeWriter writer = new ChangeWriter(spec, precision, present, next);
        Map<String, String> before = precisionOf(spec);
        Map<String, String> after = precisionOf(precision);
        if (next.route() != Candidate.Route.NONE) {
            before.putAll(writer.settings(present.config(), next.grid()));
            before.putAll(spec.config().values());
            after.putAll(writer.settings(next.config(), next.grid()));
        }
        Map<String, String> set = new LinkedHashMap<>(after);
        set.entrySet().removeAll(before.entrySet());
        // These only follow from the others.
        Map<String, String> told = new LinkedHashMap<>(set);
        told.keySet().removeIf(name -> name.startsWith("out_subblock"));
        told.keySet().removeIf(name -> set.containsKey("per_core_N") && name.equals("out_block_w"));
        return new Change(
                kind,
                new OpConfig(set),
                String.join(", ", new OpConfig(before).changesTo(new OpConfig(told))),
                writer::code,
                1
                        - MatmulModel.FITTED.timeRatio(present.op(), present.config(), next.op(), next.config())
                        - next.reshardSeconds() / present.seconds());
    }

    static Change ofReshape(Tensor input, double share) {
        long rows = input.batch() * input.logicalY();
        return new Change(
                Change.Kind.LOSSLESS,
                new OpConfig(Map.of("shape", "1x1x" + rows + "x" + input.logicalX())),
                "reshape %s to %s×%s".formatted(input.labelledShape(), rows, input.logicalX()),
                () -> """
                        def linear(x, weights, **options):
                            # Better still, reshape once and keep this shape through the layer.
                            y = ttnn.linear(ttnn.reshape(x, (1, 1, %s, %s)), weights, **options)
                            return ttnn.reshape(y, (*tuple(x.shape)[:-1], y.shape[-1]))
                        """.formatted(rows, input.logicalX()),
                share);
    }

    private static Map<String, String> precisionOf(OpSpec spec) {
        Map<String, String> settings = new LinkedHashMap<>();
        settings.put("dtype", spec.inputs().get(1).type().toLowerCase(Locale.ROOT));
        settings.put("math_fidelity", spec.fidelity());
        return settings;
    }

    private Map<String, String> settings(Blocking config, Optional<Grid> grid) {
        Map<String, Object> all = new LinkedHashMap<>();
        all.put(OpConfig.PROGRAM_CONFIG, config.kind().className);
        all.put(OpConfig.BLOCK_WIDTH, config.width());
        all.put("per_core_M", config.coreRows());
        all.put("per_core_N", config.coreColumns());
        if (config.kind() == Blocking.Kind.DRAM_SHARDED) {
            all.put(OpConfig.WORKERS, config.workers());
        } else {
            // A subblock must fit the destination registers, which hold half as much in FP32.
            int most = spec.config().text("fp32_dest_acc_en").equals("0") ? 8 : 4;
            int length = Blocking.largestDivisor(config.blockColumns(), each -> each <= most);
            boolean isOneRow = next.op().output().isSharded() && length < config.coreColumns();
            grid.ifPresent(known -> all.put(OpConfig.GRID, known));
            all.put("out_block_h", config.blockRows());
            all.put("out_block_w", config.blockColumns());
            all.put(
                    "out_subblock_h",
                    Blocking.largestDivisor(config.blockRows(), each -> each * length <= (isOneRow ? length : most)));
            all.put("out_subblock_w", length);
            all.put("fuse_batch", config.fusesBatch() ? 1 : 0);
            if (config.kind() == Blocking.Kind.BY_BLOCKS) {
                all.put("transpose_mcast", spec.config().isOn("transpose_mcast") ? 1 : 0);
            } else {
                all.put("mcast_in0", config.kind() == Blocking.Kind.BY_COLUMNS ? 1 : 0);
            }
        }
        Map<String, String> texts = new LinkedHashMap<>();
        all.forEach((name, value) -> texts.put(name, value.toString()));
        return texts;
    }

    private String code() {
        StringBuilder code = new StringBuilder(weights());
        List<String> passed = new ArrayList<>();
        if (next.route() != Candidate.Route.NONE) {
            code.append(programConfig());
            passed.add("program_config");
        }
        // ttnn lowers its default fidelity when it is given a program config, so the present one is stated with it.
        if (!passed.isEmpty() || !precision.fidelity().equals(spec.fidelity())) {
            code.append(kernelConfig());
            passed.add("compute_kernel_config");
        }
        if (next.reshardSeconds() > 0) {
            return code.append(resharding()).toString();
        }
        return code + (passed.isEmpty() ? "" : "# Pass " + String.join(" and ", passed) + " to this op.\n");
    }

    private String weights() {
        List<String> options = new ArrayList<>();
        if (!precision.inputs().equals(spec.inputs())) {
            options.add("dtype=ttnn." + precisionOf(precision).get("dtype"));
        }
        String shards = "";
        if (next.route() == Candidate.Route.WEIGHTS_LAYOUT && next.config().kind() == Blocking.Kind.DRAM_SHARDED) {
            int banks = next.op().chip().dramBanks();
            shards = """
                    banks = ttnn.CoreRangeSet({ttnn.CoreRange(ttnn.CoreCoord(0, 0), ttnn.CoreCoord(%s, 0))})
                    shards = ttnn.ShardSpec(banks, (%s, %s), ttnn.ShardOrientation.ROW_MAJOR)
                    """.formatted(
                                    banks - 1,
                                    Tensor.TILE_SIDE * next.op().inner(),
                                    Tensor.TILE_SIDE * Math.ceilDiv(next.op().columns(), banks))
                    + call(
                            "in_banks",
                            "ttnn.MemoryConfig",
                            List.of("ttnn.TensorMemoryLayout.WIDTH_SHARDED", "ttnn.BufferType.DRAM", "shards"));
            options.add("memory_config=in_banks");
        } else if (next.route() == Candidate.Route.WEIGHTS_LAYOUT) {
            options.add("memory_config=ttnn.DRAM_MEMORY_CONFIG");
        }
        return options.isEmpty()
                ? ""
                : shards + "# Pass **weights_options to ttnn.as_tensor or ttnn.from_torch for its weights.\n"
                        + call("weights_options", "dict", options);
    }

    private String programConfig() {
        Map<String, String> settings = settings(next.config(), next.grid());
        settings.remove(OpConfig.PROGRAM_CONFIG);
        // Leaving out what is the default keeps the code valid for releases without that field.
        settings.remove(OpConfig.WORKERS, "1");
        if (next.config().blockRows() == next.config().coreRows()
                && next.config().blockColumns() == next.config().coreColumns()) {
            settings.keySet().removeIf(name -> name.startsWith("out_block"));
        }
        List<String> arguments = new ArrayList<>();
        settings.forEach((name, value) -> arguments.add(name + "="
                + (FLAGS.contains(name) ? flag(value.equals("1")) : value.replaceFirst("(\\d+)x(\\d+)", "($1, $2)"))));
        String activation = spec.config().text("fused_activation");
        arguments.add("fused_activation="
                + (activation.isEmpty()
                        ? "None"
                        : "ttnn.UnaryWithParam(ttnn.UnaryOpType." + activation.replace("_", ", ") + ")"));
        boolean mayBeUnknown =
                settings.containsKey(OpConfig.WORKERS) && !spec.config().has(OpConfig.WORKERS);
        return (mayBeUnknown ? "# This needs a release of ttnn that has " + OpConfig.WORKERS + ".\n" : "")
                + call("program_config", "ttnn." + next.config().kind().className, arguments);
    }

    private String kernelConfig() {
        OpConfig config = spec.config();
        List<String> arguments = new ArrayList<>(List.of(
                "math_fidelity=ttnn.MathFidelity." + precision.fidelity(),
                "math_approx_mode=" + flag(config.isOn("math_approx_mode")),
                "fp32_dest_acc_en=" + flag(config.isOn("fp32_dest_acc_en")),
                "packer_l1_acc=" + flag(!config.text("packer_l1_acc").equals("0"))));
        if (config.isOn("dst_full_sync_en")) {
            arguments.add("dst_full_sync_en=True");
        }
        return (config.has("fp32_dest_acc_en")
                        ? ""
                        : "# Its last three flags were not recorded: keep yours if they differ.\n")
                + call("compute_kernel_config", "ttnn.WormholeComputeKernelConfig", arguments);
    }

    /** A function to call in the op's place, whose output lies where the op's does now. */
    private String resharding() {
        Matmul.Operand was = present.op().output();
        Matmul.Operand is = next.op().output();
        StringBuilder code = new StringBuilder();
        String input = "ttnn.L1_MEMORY_CONFIG";
        if (next.inputCores() > 0) {
            input = "input_memory";
            code.append(widthSharded(input, next.inputCores(), next.op().inner() / next.inputCores()));
        }
        String result = "y";
        if (was.isSharded() && !is.isSharded()) {
            int columns = present.config().coreColumns();
            code.append(widthSharded("output_memory", Math.ceilDiv(next.op().columns(), columns), columns));
            result = "ttnn.to_memory_config(y, output_memory)";
        } else if (!was.equals(is)) {
            result = "ttnn.to_memory_config(y, " + memoryConfig(was) + ")";
        }
        return code + """
                def linear(x, weights, **options):  # Call it in this op's place.
                    y = ttnn.linear(
                        ttnn.to_memory_config(x, %s), weights,
                        program_config=program_config, compute_kernel_config=compute_kernel_config,
                        memory_config=%s, **options)
                    return %s
                """.formatted(input, memoryConfig(is), result);
    }

    private String widthSharded(String name, int cores, int tiles) {
        Grid grid = next.grid().orElseThrow();
        return call(
                name,
                "ttnn.create_sharded_memory_config",
                List.of(
                        "(32, " + Tensor.TILE_SIDE * tiles + ")",
                        "ttnn.num_cores_to_corerangeset(%s, ttnn.CoreCoord(%s, %s), True)"
                                .formatted(cores, grid.x(), grid.y()),
                        "ttnn.ShardStrategy.WIDTH",
                        "use_height_and_width_as_shard_shape=True"));
    }

    private static String memoryConfig(Matmul.Operand tensor) {
        return "ttnn." + tensor.memory().replace("_INTERLEAVED", "") + "_MEMORY_CONFIG";
    }

    private static String flag(boolean value) {
        return value ? "True" : "False";
    }

    private static String call(String name, String function, List<String> arguments) {
        String start = name + " = " + function + "(";
        String line = start + String.join(", ", arguments) + ")";
        if (line.length() <= LINE_WIDTH) {
            return line + "\n";
        }
        List<String> lines = new ArrayList<>();
        for (String argument : arguments) {
            boolean fits = !lines.isEmpty() && lines.getLast().length() + argument.length() + 3 <= LINE_WIDTH;
            lines.add(fits ? lines.removeLast() + ", " + argument : "    " + argument);
        }
        return start + "\n" + String.join(",\n", lines) + ")\n";
    }
}
