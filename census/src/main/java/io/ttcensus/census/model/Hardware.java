package io.ttcensus.census.model;

import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalInt;

/** What is known about the chip that ran an op. A figure that is not given is taken from its board. */
public record Hardware(
        Optional<Board> board,
        OptionalDouble clockGigahertz,
        OptionalDouble dramGigabytesPerSecond,
        OptionalInt cores) {
    public static final Hardware UNKNOWN =
            new Hardware(Optional.empty(), OptionalDouble.empty(), OptionalDouble.empty(), OptionalInt.empty());

    public Hardware overriddenBy(Hardware other) {
        return new Hardware(
                other.board.or(() -> board),
                other.clockGigahertz.isPresent() ? other.clockGigahertz : clockGigahertz,
                other.dramGigabytesPerSecond.isPresent() ? other.dramGigabytesPerSecond : dramGigabytesPerSecond,
                other.cores.isPresent() ? other.cores : cores);
    }

    /** On the board that the host has, unless these figures name a particular board, or another architecture. */
    public Hardware on(Board found) {
        return board.orElse(found.general()) == found.general()
                ? new Hardware(Optional.of(found), clockGigahertz, dramGigabytesPerSecond, cores)
                : this;
    }

    /** Appends these figures to {@code spec}. When a name occurs twice the later value wins, so they override the spec's own. */
    public String addedTo(String spec) {
        StringBuilder text = new StringBuilder(spec);
        board.ifPresent(known -> text.append(" chip=").append(known));
        clockGigahertz.ifPresent(known -> text.append(" clock_ghz=").append(known));
        dramGigabytesPerSecond.ifPresent(known -> text.append(" dram_gbps=").append(known));
        cores.ifPresent(known -> text.append(" chip_cores=").append(known));
        return text.toString().strip();
    }
}
