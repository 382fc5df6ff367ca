package io.ttcensus.agent.view.text;

import io.ttcensus.census.answers.Column;
import io.ttcensus.census.fit.Fit;
import io.ttcensus.census.model.Tally;
import io.ttcensus.census.model.text.Units;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.function.DoubleFunction;
import java.util.function.Function;

/** Builds a table column by column, with one row to an item. */
public final class TableOf<T> {
    private final List<T> items;
    private final List<Block.Column> columns = new ArrayList<>();
    private final List<Function<T, String>> cells = new ArrayList<>();

    public TableOf(List<T> items) {
        this.items = items;
    }

    public TableOf<T> text(String title, Function<T, String> cell) {
        return add(new Block.Column(title, false), cell);
    }

    public TableOf<T> figure(String title, Function<T, String> cell) {
        return add(new Block.Column(title, true), cell);
    }

    /** Empty where there is no value. */
    TableOf<T> figure(String title, Function<T, OptionalDouble> value, DoubleFunction<String> unit) {
        return figure(title, value.andThen(known -> known.isEmpty() ? "" : unit.apply(known.getAsDouble())));
    }

    /** A dash where there is no time. */
    public TableOf<T> time(String title, Function<T, Optional<Double>> seconds) {
        return figure(title, item -> seconds.apply(item).map(Units::time).orElse("-"));
    }

    /** A fit's two coefficients, under these titles, and its verdict. */
    public TableOf<T> fit(String fixed, String slope, Function<T, Fit> fit) {
        return time(fixed, item -> fit.apply(item).line().map(Fit.Line::fixedSeconds))
                .time(slope, item -> fit.apply(item).line().map(Fit.Line::perTileSeconds))
                .figure("verdict", item -> fit.apply(item).verdict().label());
    }

    /** Adds columns of each item's tally, formatted as in every other view. */
    public TableOf<T> figures(Function<T, Tally> tally, Column.Basis basis, Column... chosen) {
        for (Column column : chosen) {
            figure(column.title, item -> column.text(tally.apply(item), basis));
        }
        return this;
    }

    public TableOf<T> figuresUnlessZero(Function<T, Tally> tally, Column.Basis basis, Column... chosen) {
        for (Column column : chosen) {
            figure(column.title, item -> column.text(tally.apply(item), basis).replaceFirst("^0$", ""));
        }
        return this;
    }

    /** A column in which every cell is empty is left out. */
    private TableOf<T> add(Block.Column column, Function<T, String> cell) {
        if (!items.stream().map(cell).allMatch(String::isEmpty)) {
            columns.add(column);
            cells.add(cell);
        }
        return this;
    }

    public Block.Table build() {
        return new Block.Table(
                List.copyOf(columns),
                items.stream()
                        .map(item ->
                                cells.stream().map(cell -> cell.apply(item)).toList())
                        .toList());
    }
}
