package io.ttcensus.agent.source.profile;

import io.ttcensus.census.model.OpSpec;
import io.ttcensus.census.model.Tensor;
import io.ttcensus.census.model.text.Labelled;
import io.ttcensus.census.model.text.Names;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A property of a profile's ops that may explain why one fitted line does not fit them all. */
@SuppressWarnings("ImmutableEnumChecker")
public enum Split implements Labelled {
    /** The types of the first two inputs, since a matmul's cost depends on its weights' type. */
    DTYPE(Column.INPUTS.getFirst().type()),
    FIDELITY(Column.FIDELITY),
    MEMORY(Column.INPUTS.getFirst().memory()),
    CORES(Column.CORES);

    final Column column;

    Split(Column column) {
        this.column = column;
    }

    String valueIn(Cells cells, Numbers numbers) {
        String text = cells.get(column);
        String second = cells.get(Column.INPUTS.get(1).type());
        return text.isEmpty()
                ? Names.NONE
                : switch (this) {
                    case DTYPE -> second.isEmpty() || second.equals(text) ? text : text + "×" + second;
                    case FIDELITY -> text;
                    case MEMORY -> OpNames.memory(text);
                    case CORES -> numbers.whole(column) + "c";
                };
    }

    /** For a source whose cells are not the profiler's own. */
    String valueIn(OpSpec spec) {
        Stream<Tensor> inputs = spec.inputs().stream();
        String value = switch (this) {
            case DTYPE -> inputs.map(Tensor::type).distinct().collect(Collectors.joining("×"));
            case FIDELITY -> spec.fidelity();
            case MEMORY -> inputs.map(Tensor::memory).findFirst().orElse("");
            case CORES -> spec.cores().isPresent() ? spec.cores().getAsInt() + "c" : "";
        };
        return value.isEmpty() ? Names.NONE : value;
    }
}
