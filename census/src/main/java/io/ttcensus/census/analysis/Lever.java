package io.ttcensus.census.analysis;

import io.ttcensus.census.fit.Family;
import io.ttcensus.census.fit.Fit;
import io.ttcensus.census.fit.Verdict;
import io.ttcensus.census.model.Row;
import io.ttcensus.census.model.Tally;
import io.ttcensus.census.model.text.Units;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/**
 * A change that would make decode faster.
 *
 * @param target the family, the row, or the slowest chip
 * @param saving with several chips, what the last to finish would gain
 * @param wording makes the advice, which a scrape has no use for
 */
public record Lever(Kind kind, String target, Cost saving, Supplier<String> wording) {
    private static final int ROWS_NAMED = 3;

    public enum Kind {
        MERGE,
        END_REPLAYS,
        BALANCE;

        public String label() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    public String advice() {
        return wording.get();
    }

    /** Of a token's time, where that is known. */
    public OptionalDouble shareOfToken(Pace pace) {
        return pace.tokenSeconds().stream()
                .map(token -> saving.shownSeconds() / token)
                .findFirst();
    }

    /** The largest saving first. Each is priced alone, so they do not simply add. */
    static List<Lever> ranked(List<Family> families, Chips chips, Pace pace) {
        if (chips.all().isEmpty() || chips.partial()) {
            return List.of();
        }
        List<Lever> levers = new ArrayList<>();
        for (Family family : families) {
            if (family.fit() instanceof Fit.Line line && line.verdict() == Verdict.GOOD && hasAFixedCost(line)) {
                levers.add(merge(family, line, chips, pace));
            }
            for (Row row : family.rows()) {
                if (row.total().ops() > 0 && row.total().recoveredOps() > 0) {
                    levers.add(endReplays(row, chips, pace));
                }
            }
        }
        if (chips.isUneven()) {
            levers.add(balance(chips, pace));
        }
        return levers.stream()
                .filter(lever -> lever.saving.seconds() > 0)
                .sorted(Comparator.comparingDouble((Lever lever) -> lever.saving.seconds())
                        .reversed())
                .toList();
    }

    private static boolean hasAFixedCost(Fit.Line line) {
        return line.standardErrors()
                .filter(errors -> line.fixedSeconds() > 2 * errors.fixedSeconds())
                .isPresent();
    }

    /** In pairs, and only within a step: one token's descriptors cannot be merged with the next one's. */
    private static Lever merge(Family family, Fit.Line line, Chips chips, Pace pace) {
        // With one chip, which is most often, its count is the family's.
        Map<Long, Tally> devices =
                chips.areSeveral() ? family.devices() : Map.of(chips.slowest().device(), family.total());
        long steps = Math.max(1, pace.steps().steps());
        double saving = chips.savingSeconds(device -> {
            long ops = devices.getOrDefault(device, Tally.ZERO).ops();
            long pairs = Math.clamp(ops - steps, 0, ops / 2);
            return (double) pairs * line.fixedSeconds();
        });
        return new Lever(
                Kind.MERGE,
                family.name(),
                pace.cost(saving),
                () -> "Merge the descriptors of " + family.name() + " in pairs: each one fewer saves its fixed "
                        + Units.time(line.fixedSeconds()) + ".");
    }

    private static Lever endReplays(Row row, Chips chips, Pace pace) {
        double clean = row.total().meanSeconds();
        double saving =
                chips.savingSeconds(device -> row.on(device).recoveredTime().seconds()
                        - (double) row.on(device).recoveredOps() * clean);
        return new Lever(
                Kind.END_REPLAYS,
                row.key().toString(),
                pace.cost(saving),
                () -> "End the replays of " + row.key() + ": each takes "
                        + Units.time(row.total()
                                .recoveredTime()
                                .secondsPer(row.total().recoveredOps())) + " against " + Units.time(clean) + " clean.");
    }

    private static Lever balance(Chips chips, Pace pace) {
        Chips.Chip slowest = chips.slowest();
        String rows = chips.differences().stream()
                .limit(ROWS_NAMED)
                .map(each -> each.key().toString())
                .collect(Collectors.joining(", "));
        String advice = slowest.slow()
                ? "Chip " + slowest.device() + " is slow across its compute rows: mend it, or give it less of the work."
                : "Even out the chips: chip " + slowest.device() + " finishes last"
                        + (rows.isEmpty() ? "." : ", because of " + rows + ".");
        return new Lever(Kind.BALANCE, "chip " + slowest.device(), pace.cost(chips.excessSeconds()), () -> advice);
    }
}
