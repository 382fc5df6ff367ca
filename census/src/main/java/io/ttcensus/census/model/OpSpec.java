package io.ttcensus.census.model;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalInt;
import java.util.StringJoiner;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The description of an op. As text it is words of the form {@code name=value}, and a reader ignores names that
 * it does not know.
 *
 * @param cores how many it ran on
 * @param fidelity LoFi, HiFi2, HiFi3, HiFi4 or empty
 * @param transposed whether a matmul takes its first input transposed
 * @param attributes any word that distinguishes it from ops that are otherwise the same
 */
public record OpSpec(
        List<Tensor> inputs,
        List<Tensor> outputs,
        OptionalInt cores,
        String fidelity,
        boolean transposed,
        String attributes,
        OpConfig config,
        Hardware hardware,
        Observed observed) {
    /** The fidelities, cheapest first. */
    public static final List<String> FIDELITIES = List.of("LoFi", "HiFi2", "HiFi3", "HiFi4");

    private static final String CONFIG = "config.";
    private static final Pattern LOGICAL = Pattern.compile("(\\d{1,10})x(\\d{1,10})");
    private static final Pattern OP_NUMBERS = Pattern.compile("\\d{1,18}(,\\d{1,18}){0,7}");
    private static final Pattern FIGURE = Pattern.compile("\\d{1,18}(\\.\\d{1,18})?(E-?\\d{1,2})?");

    /**
     * What a profile showed of single ops, which cannot be derived from sums.
     *
     * @param fastestNanos the time of the quickest
     * @param scattered whether one chip's ops differed too much to have had the same shape
     * @param floorNanos of a collective, the mean over its calls of the quickest chip's time
     * @param opNumbers of its first few ops, in the profile's list of ops
     * @param signpost the latest before the first of those, or empty
     * @param layerShare the share of its ops that are in the profiled layers
     */
    public record Observed(
            OptionalDouble fastestNanos,
            boolean scattered,
            OptionalDouble floorNanos,
            List<Long> opNumbers,
            String signpost,
            double layerShare) {
        public static final Observed NOTHING =
                new Observed(OptionalDouble.empty(), false, OptionalDouble.empty(), List.of(), "", 0);

        /** One more op than this is kept, to show that there are others. */
        public static final int OPS_NAMED = 3;

        private static final double MAX_RATIO = 1.5;
        private static final double MAX_DIFFERENCE_NANOS = 5_000;

        public Observed inLayers(double share) {
            return new Observed(fastestNanos, scattered, floorNanos, opNumbers, signpost, share);
        }

        /** "op 3", or "ops 3, 9, 15, …". There must be a number. */
        public static String phrase(List<Long> opNumbers) {
            return opNumbers.stream()
                    .limit(OPS_NAMED)
                    .map(String::valueOf)
                    .collect(Collectors.joining(
                            ", ", opNumbers.size() == 1 ? "op " : "ops ", opNumbers.size() > OPS_NAMED ? ", …" : ""));
        }

        public static boolean scatters(double leastNanos, double mostNanos) {
            return mostNanos > MAX_RATIO * leastNanos && mostNanos - leastNanos > MAX_DIFFERENCE_NANOS;
        }
    }

    /** Empty when a tensor cannot be read, since limits without it would be wrong. */
    public static Optional<OpSpec> parse(String text) {
        Map<String, String> words = new HashMap<>();
        List<Tensor> inputs = new ArrayList<>();
        List<Tensor> outputs = new ArrayList<>();
        Map<String, String> config = new LinkedHashMap<>();
        List<Tensor> latest = inputs;
        for (String word : text.split(" ", -1)) {
            String name = word.substring(0, Math.max(0, word.indexOf('=')));
            String value = word.substring(word.indexOf('=') + 1);
            if (name.equals("in") || name.equals("out")) {
                Optional<Tensor> tensor = Tensor.parse(value);
                if (tensor.isEmpty()) {
                    return Optional.empty();
                }
                latest = name.equals("in") ? inputs : outputs;
                latest.add(tensor.get());
            } else if (name.equals("logical")) {
                Matcher sides = LOGICAL.matcher(value);
                if (sides.matches() && !latest.isEmpty()) {
                    latest.add(latest.removeLast()
                            .withLogical(Long.parseLong(sides.group(1)), Long.parseLong(sides.group(2))));
                }
            } else if (name.startsWith(CONFIG)) {
                config.put(name.substring(CONFIG.length()), value);
            } else {
                words.put(name, value);
            }
        }
        Function<String, OptionalDouble> figure = name -> figure(words.getOrDefault(name, ""));
        return Optional.of(new OpSpec(
                List.copyOf(inputs),
                List.copyOf(outputs),
                whole(figure.apply("cores")),
                fidelityNamed(words.getOrDefault("fidelity", "")),
                "1".equals(words.get("transpose_a")),
                words.getOrDefault("attributes", ""),
                new OpConfig(config),
                new Hardware(
                        Board.named(words.getOrDefault("chip", "")),
                        figure.apply("clock_ghz"),
                        figure.apply("dram_gbps"),
                        whole(figure.apply("chip_cores"))),
                new Observed(
                        figure.apply("fastest_ns"),
                        "1".equals(words.get("scattered")),
                        figure.apply("floor_ns"),
                        Stream.of(words.getOrDefault("ops", ""))
                                .filter(OP_NUMBERS.asMatchPredicate())
                                .flatMap(list -> Stream.of(list.split(",", -1)))
                                .map(Long::valueOf)
                                .toList(),
                        words.getOrDefault("signpost", "").replace("%20", " ").replace("%25", "%"),
                        Math.min(1, figure.apply("layer_share").orElse(0)))));
    }

    /** Empty for a name that is none of them, in any letter case. */
    public static String fidelityNamed(String name) {
        return FIDELITIES.stream().filter(name::equalsIgnoreCase).findFirst().orElse("");
    }

    public OpSpec with(Hardware chip, Observed seen) {
        return new OpSpec(inputs, outputs, cores, fidelity, transposed, attributes, config, chip, seen);
    }

    /** The text that {@link #parse} reads. */
    @Override
    public String toString() {
        StringJoiner text = new StringJoiner(" ");
        inputs.forEach(tensor -> text.add("in=" + words(tensor)));
        outputs.forEach(tensor -> text.add("out=" + words(tensor)));
        cores.ifPresent(count -> text.add("cores=" + count));
        Stream.of(
                        "fidelity=" + fidelity,
                        "transpose_a=" + (transposed ? "1" : ""),
                        "attributes=" + attributes,
                        "scattered=" + (observed.scattered ? "1" : ""))
                .filter(word -> !word.endsWith("="))
                .forEach(text::add);
        config.values().forEach((name, value) -> text.add(CONFIG + name + "=" + value));
        observed.opNumbers.stream()
                .map(String::valueOf)
                .reduce((one, other) -> one + "," + other)
                .ifPresent(numbers -> text.add("ops=" + numbers));
        if (!observed.signpost.isEmpty()) {
            text.add("signpost=" + observed.signpost.replace("%", "%25").replace(" ", "%20"));
        }
        if (observed.layerShare > 0) {
            text.add("layer_share=" + observed.layerShare);
        }
        observed.fastestNanos.ifPresent(nanos -> text.add("fastest_ns=" + nanos));
        observed.floorNanos.ifPresent(nanos -> text.add("floor_ns=" + nanos));
        return hardware.addedTo(text.toString());
    }

    private static String words(Tensor tensor) {
        return tensor + (tensor.isPadded() ? " logical=" + tensor.logicalY() + "x" + tensor.logicalX() : "");
    }

    /** Empty unless it is a number above zero. */
    private static OptionalDouble figure(String text) {
        return FIGURE.matcher(text).matches() && Double.parseDouble(text) > 0
                ? OptionalDouble.of(Double.parseDouble(text))
                : OptionalDouble.empty();
    }

    private static OptionalInt whole(OptionalDouble figure) {
        return figure.stream()
                .filter(value -> value >= 1)
                .mapToInt(value -> (int) value)
                .findFirst();
    }

    /** Without them, ops of any size may have this spec. */
    public boolean hasShapes() {
        return tensors().allMatch(Tensor::hasShape);
    }

    public Stream<Tensor> tensors() {
        return Stream.concat(inputs.stream(), outputs.stream());
    }
}
