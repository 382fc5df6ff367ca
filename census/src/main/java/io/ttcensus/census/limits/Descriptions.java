package io.ttcensus.census.limits;

import io.ttcensus.census.model.OpConfig;
import io.ttcensus.census.model.OpSpec;
import io.ttcensus.census.model.Tensor;
import io.ttcensus.census.model.text.Units;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Describes variants in words. */
final class Descriptions {
    private static final int INPUTS_NAMED = 2;
    private static final int DIFFERENCES_NAMED = 3;

    private Descriptions() {}

    /** One for each of a row's specs, in their order. Those that would read the same also give what differs between them. */
    static List<String> of(String family, List<OpSpec> specs) {
        List<String> plain = specs.stream().map(spec -> describe(family, spec)).toList();
        Map<String, List<Map<String, String>>> alike = new HashMap<>();
        for (int i = 0; i < specs.size(); i++) {
            alike.computeIfAbsent(plain.get(i), _ -> new ArrayList<>())
                    .add(specs.size() == 1 ? Map.of() : details(specs.get(i)));
        }
        Map<String, List<String>> differing = new HashMap<>();
        alike.forEach((text, all) -> differing.put(text, differing(all)));
        return IntStream.range(0, specs.size())
                .mapToObj(i -> plain.get(i)
                        + differing.getOrDefault(plain.get(i), List.of()).stream()
                                .map(name -> ", " + name + " "
                                        + details(specs.get(i)).getOrDefault(name, "unset"))
                                .collect(Collectors.joining())
                        + opNumbers(specs.get(i)))
                .toList();
    }

    /** The first few details, each of which tells apart some that those before it do not. */
    private static List<String> differing(List<Map<String, String>> all) {
        List<String> names = new ArrayList<>();
        long kinds = 1;
        for (String name :
                all.stream().flatMap(each -> each.keySet().stream()).distinct().toList()) {
            if (names.size() == DIFFERENCES_NAMED || kinds == all.size()) {
                break;
            }
            names.add(name);
            long now = all.stream()
                    .map(each -> names.stream()
                            .map(known -> each.getOrDefault(known, ""))
                            .toList())
                    .distinct()
                    .count();
            if (now == kinds) {
                names.removeLast();
            }
            kinds = now;
        }
        return names;
    }

    private static Map<String, String> details(OpSpec spec) {
        Map<String, String> details = new LinkedHashMap<>();
        spec.config().values().forEach((name, value) -> details.put(name, OpConfig.shortened(value)));
        details.put("fidelity", spec.fidelity());
        for (int i = 0; i < spec.inputs().size(); i++) {
            addTensor("input " + i, spec.inputs().get(i), details);
        }
        spec.outputs().stream().limit(1).forEach(tensor -> addTensor("output", tensor, details));
        details.values().removeIf(String::isEmpty);
        return details;
    }

    private static void addTensor(String name, Tensor tensor, Map<String, String> details) {
        details.put(name, tensor.hasShape() ? tensor.labelledShape() + " " + tensor.shortType() : tensor.shortType());
        details.put(name + " in", tensor.memory());
    }

    private static String opNumbers(OpSpec spec) {
        OpSpec.Observed seen = spec.observed();
        if (seen.opNumbers().isEmpty()) {
            return "";
        }
        String numbers = OpSpec.Observed.phrase(seen.opNumbers());
        return seen.signpost().isEmpty()
                ? " (%s)".formatted(numbers)
                : " (%s, after signpost \"%s\")".formatted(numbers, seen.signpost());
    }

    private static String describe(String family, OpSpec spec) {
        List<Tensor> inputs = spec.inputs();
        List<String> parts = new ArrayList<>();
        boolean product = OpKind.of(family).multiplies() && inputs.size() >= 2;
        if (product) {
            parts.addAll(List.of(
                    inputs.get(0).label() + " × " + inputs.get(1).label(),
                    inputs.get(1).store(),
                    spec.fidelity()));
        } else {
            String more = inputs.size() > INPUTS_NAMED ? " and " + (inputs.size() - INPUTS_NAMED) + " more" : "";
            parts.add(change(
                    inputs.stream().limit(INPUTS_NAMED).map(Tensor::label).collect(Collectors.joining(", ")) + more,
                    spec,
                    Tensor::label));
            parts.add(change(inputs.isEmpty() ? "" : inputs.getFirst().place(), spec, Tensor::place));
        }
        OpLimits.computingCores(family, spec).ifPresent(cores -> parts.add(Units.count(cores, "core")));
        if (product && inputs.getFirst().isInDram()) {
            parts.add("input in DRAM");
        }
        parts.removeIf(String::isEmpty);
        return parts.isEmpty() ? "no tensors" : String.join(", ", parts);
    }

    /** Appends an arrow and the first output's {@code property} to {@code from}, if that differs from the first input's. */
    private static String change(String from, OpSpec spec, Function<Tensor, String> property) {
        Optional<String> to = spec.outputs().stream().findFirst().map(property);
        return to.filter(text -> !text.isEmpty()).isEmpty()
                        || to.equals(spec.inputs().stream().findFirst().map(property))
                ? from
                : (from + " → " + to.get()).strip();
    }
}
