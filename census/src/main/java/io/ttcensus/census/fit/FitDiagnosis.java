package io.ttcensus.census.fit;

import io.ttcensus.census.model.Row;
import io.ttcensus.census.model.text.Units;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/** Why a fit is not good, and how to get a better one. Each is one sentence. */
public record FitDiagnosis(String reason, String remedy) {
    /** A good fit has none. */
    public static Optional<FitDiagnosis> of(Fit fit, List<Row> rows) {
        List<Row> clean = rows.stream()
                .filter(row -> row.total().ops() > 0 && row.key().hasTiles())
                .toList();
        return Optional.ofNullable(
                switch (fit) {
                    case Fit.NoLine none
                    when none.verdict() == Verdict.NO_WIDTH ->
                        new FitDiagnosis(
                                "Its source does not give its width.",
                                "Read its time by row, or use a source that has shapes.");
                    case Fit.NoLine _ -> clean.isEmpty() ? noCleanOps(rows) : oneWidth(clean);
                    case Fit.Line line ->
                        switch (line.verdict()) {
                            case NOISY -> line.disturbance().orElseThrow();
                            case POOR -> poor(line, clean);
                            case NEGATIVE -> negative(line, clean);
                            case TWO_WIDTHS -> twoWidths(clean);
                            default -> null;
                        };
                });
    }

    private static FitDiagnosis noCleanOps(List<Row> rows) {
        if (rows.stream().anyMatch(row -> row.total().untimedOps() > 0)) {
            return new FitDiagnosis("Its descriptors were not timed.", "Use a source that has times.");
        }
        return rows.stream().anyMatch(row -> !row.batches().isEmpty())
                ? new FitDiagnosis(
                        "It ran only in batches or with replays, which no fit uses.",
                        "Run it without PN_TT_ONCARD_BATCH.")
                : new FitDiagnosis(
                        "Every descriptor was replayed or failed.",
                        "Remove the cause of the replays and failures, so that some run clean.");
    }

    private static FitDiagnosis oneWidth(List<Row> clean) {
        return new FitDiagnosis(
                "It ran only at " + Units.count(clean.getFirst().key().tiles(), "tile")
                        + ", so fixed cost and cost per tile cannot be told apart.",
                "Run it at two more widths.");
    }

    private static FitDiagnosis twoWidths(List<Row> clean) {
        List<Long> widths =
                clean.stream().map(row -> row.key().tiles()).sorted().toList();
        return new FitDiagnosis(
                "It ran only at " + Units.count(widths.getFirst()) + " and " + Units.count(widths.getLast(), "tile")
                        + ", and any two widths lie on a line.",
                "Run it at a third width.");
    }

    private static FitDiagnosis poor(Fit.Line line, List<Row> clean) {
        Row worst = Collections.max(clean, Comparator.comparingDouble(row -> error(line, row)));
        boolean mixed =
                clean.stream().map(row -> row.key().function()).distinct().count() > 1;
        return new FitDiagnosis(
                worst.key() + " is " + Units.percent(line.worstError()) + " off the line: it takes "
                        + Units.time(worst.total().meanSeconds()) + " where the line predicts "
                        + Units.time(line.secondsAt(worst.key().tiles())) + ".",
                mixed
                        ? "Its functions may differ in cost: read their own fits."
                        : "Tiles alone do not set its cost: split a profile with --split, or fit a narrower range of widths.");
    }

    private static FitDiagnosis negative(Fit.Line line, List<Row> clean) {
        if (line.perTileSeconds() < 0) {
            Row widest = Collections.max(
                    clean, Comparator.comparingLong(row -> row.key().tiles()));
            return new FitDiagnosis(
                    "The line falls by " + Units.time(-line.perTileSeconds())
                            + " a tile, which would make the widest row, " + widest.key() + ", the cheapest.",
                    "Something other than tiles differs between its rows: split a profile with --split, or run it at widths further apart.");
        }
        Row cheapest = Collections.min(
                clean, Comparator.comparingDouble(row -> row.total().meanSeconds()));
        return new FitDiagnosis(
                "The fixed cost comes out at " + Units.time(line.fixedSeconds()) + ", which is "
                        + Units.percent(-line.fixedSeconds() / cheapest.total().meanSeconds()) + " of the mean of "
                        + cheapest.key() + ".",
                "Its cost grows faster than its tiles: run it at narrower widths, where the fixed cost shows.");
    }

    private static double error(Fit.Line line, Row row) {
        double miss = Math.abs(line.secondsAt(row.key().tiles()) - row.total().meanSeconds());
        return miss == 0 ? 0 : miss / row.total().meanSeconds();
    }
}
