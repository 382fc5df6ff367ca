package io.ttcensus.agent.source.profile;

import io.ttcensus.census.model.text.Names;
import java.util.Locale;
import java.util.regex.Pattern;

/** A property of a profile's ops that may explain why one line does not fit them all. */
public enum Split {
    /** Of the first two inputs, since a matmul's cost follows its weights' type. */
    DTYPE(Column.DATATYPE),
    FIDELITY(Column.FIDELITY),
    MEMORY(Column.MEMORY),
    CORES(Column.CORES);

    private static final Pattern CHIP = Pattern.compile("^DEV_\\d+_");

    final Column column;

    Split(Column column) {
        this.column = column;
    }

    public String label() {
        return name().toLowerCase(Locale.ROOT);
    }

    String valueIn(Cells cells, Numbers numbers) {
        String text = cells.get(column);
        String second = cells.get(Column.SECOND_DATATYPE);
        return text.isEmpty()
                ? Names.NONE
                : switch (this) {
                    case DTYPE -> second.isEmpty() || second.equals(text) ? text : text + "×" + second;
                    case FIDELITY -> text;
                    // The chip's number is no part of the kind of memory.
                    case MEMORY -> CHIP.matcher(text).replaceFirst("");
                    case CORES -> numbers.whole(column) + "c";
                };
    }
}
