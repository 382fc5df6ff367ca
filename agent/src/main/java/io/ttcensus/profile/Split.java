package io.ttcensus.profile;

import io.ttcensus.names.Names;
import java.util.Locale;

/** A property of a profile's ops that may explain why one line does not fit them all. */
public enum Split {
    /** Of the first two inputs, since a matmul's cost follows its weights' type. */
    DTYPE(Column.DATATYPE),
    FIDELITY(Column.FIDELITY),
    MEMORY(Column.MEMORY),
    CORES(Column.CORES);

    final Column column;

    Split(Column column) {
        this.column = column;
    }

    public String label() {
        return name().toLowerCase(Locale.ROOT);
    }

    String valueIn(Cells cells) {
        String text = cells.get(column);
        String second = cells.get(Column.SECOND_DATATYPE);
        return text.isEmpty()
                ? Names.NONE
                : switch (this) {
                    case DTYPE -> second.isEmpty() || second.equals(text) ? text : text + "×" + second;
                    case FIDELITY -> text;
                    // The chip's number is no part of the kind of memory.
                    case MEMORY -> text.replaceFirst("^DEV_\\d+_", "");
                    case CORES -> text.replaceFirst("[.,]0+$", "") + "c";
                };
    }
}
