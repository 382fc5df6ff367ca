package io.ttcensus.agent.source.profile;

import io.ttcensus.agent.io.BadInputException;
import io.ttcensus.census.model.Hardware;
import io.ttcensus.census.model.OpSpec;
import io.ttcensus.census.model.Tensor;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Reads the current line's spec: its tensors, cores and fidelity. An op whose spec cannot be read still counts in its row. */
final class SpecParser {
    private static final int MAX_WORDS = 256;
    private static final int NAMED_COLUMNS = 6;

    private final Cells cells;
    private final Numbers numbers;
    private final List<Column.OfTensor> inputs;
    private final List<Column.OfTensor> outputs;

    private final List<String> missing;
    private final Map<String, String> words = new HashMap<>();
    private final ConfigParser configs = new ConfigParser();
    private Optional<String> firstError = Optional.empty();
    private boolean anyCores;
    private boolean anySpec;

    SpecParser(Header header, Cells cells, Numbers numbers) {
        this.cells = cells;
        this.numbers = numbers;
        inputs = present(Column.INPUTS, header);
        outputs = present(Column.OUTPUTS, header);
        List<Column.OfTensor> all =
                Stream.concat(inputs.stream(), outputs.stream()).toList();
        boolean hasLayouts = all.stream().anyMatch(tensor -> header.has(tensor.layout()));
        missing = all.stream()
                .flatMap(tensor -> tensor.all().filter(column -> hasLayouts || !column.equals(tensor.layout())))
                .filter(column -> !header.has(column))
                .map(column -> column.title)
                .toList();
    }

    /** The tensors up to the last one that has any column in the file, and at least the first. */
    private static List<Column.OfTensor> present(List<Column.OfTensor> all, Header header) {
        int count = all.size();
        while (count > 1 && all.get(count - 1).all().noneMatch(header::has)) {
            count--;
        }
        return all.subList(0, count);
    }

    Optional<OpSpec> parse(String family) {
        if (!missing.isEmpty()) {
            return Optional.empty();
        }
        try {
            String attributes = cells.get(Column.ATTRIBUTES);
            int cores =
                    cells.isEmpty(Column.CORES) ? 0 : (int) Math.min(Integer.MAX_VALUE, numbers.whole(Column.CORES));
            anyCores |= cores > 0;
            anySpec = true;
            return Optional.of(new OpSpec(
                    tensors(inputs),
                    tensors(outputs),
                    cores > 0 ? OptionalInt.of(cores) : OptionalInt.empty(),
                    OpSpec.fidelityNamed(cells.get(Column.FIDELITY)),
                    OpNames.isFirstInputTransposed(attributes),
                    Integer.toHexString((OpNames.isCustom(family)
                                    ? attributes
                                            + cells.get(Column.COMPUTE_KERNELS)
                                            + cells.get(Column.MOVEMENT_KERNELS)
                                    : attributes)
                            .hashCode()),
                    configs.parse(family, attributes),
                    Hardware.UNKNOWN,
                    OpSpec.Observed.NOTHING));
        } catch (BadInputException e) {
            firstError = firstError.or(() -> Optional.ofNullable(e.getMessage()));
            return Optional.empty();
        }
    }

    List<String> warnings() {
        List<String> warnings = new ArrayList<>();
        if (!missing.isEmpty()) {
            warnings.add("there are no limits or causes, which need the columns "
                    + missing.stream().limit(NAMED_COLUMNS).collect(Collectors.joining(", "))
                    + (missing.size() > NAMED_COLUMNS ? " and others like them" : ""));
        } else if (anySpec && !anyCores) {
            warnings.add("the column " + Column.CORES.title
                    + " is missing or empty, so every op is assumed to run on all cores");
        }
        firstError.ifPresent(error -> warnings.add("some ops have no limits or causes, because of " + error));
        return warnings;
    }

    private List<Tensor> tensors(List<Column.OfTensor> columns) {
        List<Tensor> tensors = new ArrayList<>();
        for (Column.OfTensor each : columns) {
            List<Column> sides = each.sides();
            if (!cells.isEmpty(each.type()) || !cells.isEmpty(sides.getFirst()) || !cells.isEmpty(sides.getLast())) {
                long x = side(sides.get(3));
                // Only a row-major tensor can have a padded width that is not a whole number of tiles.
                String layout = !cells.isEmpty(each.layout())
                        ? word(each.layout())
                        : x % Tensor.TILE_SIDE == 0 ? "TILE" : "ROW_MAJOR";
                if (!layout.equals("TILE") && !layout.equals("ROW_MAJOR")) {
                    throw cells.refusal(each.layout().title + " is neither TILE nor ROW_MAJOR");
                }
                tensors.add(new Tensor(
                                side(sides.get(0)),
                                side(sides.get(1)),
                                side(sides.get(2)),
                                x,
                                word(each.type()),
                                layout,
                                word(each.memory()))
                        .withLogical(cells.logicalSize(sides.get(2)), cells.logicalSize(sides.get(3))));
            }
        }
        return tensors;
    }

    private long side(Column column) {
        if (cells.isEmpty(column)) {
            throw cells.refusal(column.title + " is empty and the rest of that tensor is not");
        }
        return numbers.whole(column);
    }

    private String word(Column column) {
        if (words.size() > MAX_WORDS) {
            words.clear();
        }
        return words.computeIfAbsent(cells.get(column), text -> Tensor.word(OpNames.memory(text)));
    }
}
