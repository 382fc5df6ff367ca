package io.ttcensus.agent.view.text;

import io.ttcensus.census.analysis.Answers;
import io.ttcensus.census.analysis.Chips;
import io.ttcensus.census.analysis.Pace;
import io.ttcensus.census.analysis.ReplayCause;
import io.ttcensus.census.model.Key;
import io.ttcensus.census.model.Replays;
import io.ttcensus.census.model.Row;
import io.ttcensus.census.model.text.Units;
import io.ttcensus.census.model.time.Elapsed;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.StringJoiner;
import java.util.stream.Collectors;

/** The answers as blocks: the pace, what to fix, the chips and the replays. A part with nothing to say is left out. */
final class AnswerBlocks {
    private static final int LATEST_SHOWN = 5;
    private static final DateTimeFormatter TIME =
            DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss.SSS", Locale.ROOT).withZone(ZoneOffset.UTC);

    private AnswerBlocks() {}

    static List<Block> pace(Answers answers) {
        Pace pace = answers.pace();
        List<Block> blocks = new ArrayList<>();
        pace.tokensPerSecond()
                .ifPresent(rate ->
                        blocks.add(new Block.Paragraph(Units.number(rate) + " tokens a second" + percentiles(pace))));
        if (pace.steps().tokens() > 0) {
            StringJoiner parts = new StringJoiner("; ", "A token: ", "");
            parts.add(Units.number(pace.perToken((double) answers.total().ops()).orElseThrow())
                    + " clean descriptors in " + perToken(pace, answers.total().time())
                    + (answers.chips().areSeveral() ? " over all chips" : ""));
            Map.of(" recovering", answers.total().recoveredTime(), " in batches", Row.batchedTime(answers.rows()))
                    .entrySet()
                    .stream()
                    .filter(part -> !part.getValue().isZero())
                    .sorted(Map.Entry.comparingByKey())
                    .forEach(part -> parts.add(perToken(pace, part.getValue()) + part.getKey()));
            pace.outsideSecondsPerToken()
                    .ifPresent(seconds -> parts.add(Units.time(seconds) + " ("
                            + Units.percent(pace.outsideShare().orElseThrow()) + ") outside descriptors"));
            blocks.add(new Block.Paragraph(parts.toString()));
        }
        return blocks;
    }

    static List<Block> levers(Answers answers, int most) {
        Pace pace = answers.pace();
        List<String> items = answers.levers().stream()
                .limit(most)
                .map(lever -> {
                    OptionalDouble saving = pace.perToken(lever.savingSeconds());
                    String share = pace.tokenSeconds().stream()
                            .mapToObj(token -> " (" + Units.percent(saving.orElseThrow() / token) + ")")
                            .findFirst()
                            .orElse("");
                    return (saving.isPresent()
                                    ? Units.time(saving.getAsDouble()) + " a token" + share
                                    : Units.time(lever.savingSeconds()) + " in all")
                            + ". " + lever.advice();
                })
                .toList();
        return List.of(
                new Block.Heading(2, "What to fix, by saving"),
                items.isEmpty()
                        ? new Block.Paragraph(
                                answers.chips().partial()
                                        ? "Nothing can be priced, since the chips' times are incomplete."
                                        : "Nothing can be priced: there is no good line with a fixed cost to merge away, no replay with a clean mean to compare, and no imbalance.")
                        : new Block.Bullets(items));
    }

    static List<Block> chips(Answers answers) {
        Chips chips = answers.chips();
        if (!chips.areSeveral()) {
            return List.of();
        }
        Pace pace = answers.pace();
        String each = pace.steps().tokens() > 0 ? " a token" : "";
        List<Block> blocks = new ArrayList<>(List.of(new Block.Heading(2, "Chips")));
        if (chips.partial()) {
            blocks.add(new Block.Paragraph(
                    "Over 1% of the samples reached no row, so these times are incomplete and no lever is priced."));
        }
        blocks.add(new Block.Paragraph("The slowest is chip " + chips.slowest().device() + ", with "
                + perToken(pace, chips.slowest().time()) + each
                + "; the fastest is chip " + chips.fastest().device() + ", with "
                + perToken(pace, chips.fastest().time())
                + "; all " + chips.all().size() + " sum to " + perToken(pace, chips.sum()) + "."));
        if (!chips.differences().isEmpty()) {
            blocks.add(new Block.Paragraph("The difference lies in "
                    + chips.differences().stream()
                            .map(difference -> difference.key() + " (+" + perToken(pace, difference.extra()) + ")")
                            .collect(Collectors.joining(", "))
                    + "."));
        }
        blocks.add(new Block.Paragraph(slowChips(chips)));
        blocks.add(new TableOf<>(chips.all())
                .figure("chip", chip -> Long.toString(chip.device()))
                .figure("time" + each, chip -> perToken(pace, chip.time()))
                .figure(
                        "compute rows against peers",
                        chip -> chip.slowdown().stream()
                                .mapToObj(ratio -> Units.change(ratio - 1))
                                .findFirst()
                                .orElse(""))
                .build());
        return blocks;
    }

    static List<Block> replays(Answers answers, int most) {
        List<Replays.Incident> latest = answers.workload().replays().latest().reversed();
        List<Block> blocks = new ArrayList<>();
        if (!answers.causes().isEmpty()) {
            blocks.add(new Block.Heading(2, "Why it replays"));
            blocks.add(new Block.Bullets(answers.causes().stream()
                    .limit(most)
                    .map(ReplayCause::sentence)
                    .toList()));
        }
        if (!latest.isEmpty()) {
            blocks.add(new Block.Heading(2, "Latest replays and failures"));
            blocks.add(new TableOf<>(latest.stream()
                            .limit(most == Integer.MAX_VALUE ? most : Math.min(most, LATEST_SHOWN))
                            .toList())
                    .figure("ended (UTC)", incident -> TIME.format(incident.at()))
                    .text("row", incident -> incident.cell().key().toString())
                    .figure("chip", incident -> Long.toString(incident.cell().device()))
                    .figure("took", incident -> Units.time(incident.time()))
                    .figure("re-arms", incident -> Units.count(incident.rearms()))
                    .figure("outcome", incident -> incident.failed() ? "failed" : "replayed")
                    .text(
                            "after",
                            incident -> incident.after().map(Key::toString).orElse(""))
                    .build());
        }
        return blocks;
    }

    private static String slowChips(Chips chips) {
        List<String> slow = chips.all().stream()
                .filter(Chips.Chip::slow)
                .map(chip -> "chip " + chip.device())
                .toList();
        if (!slow.isEmpty()) {
            return "Slow across its compute rows: " + String.join(", ", slow) + ".";
        }
        return chips.all().stream().anyMatch(chip -> chip.slowdown().isPresent())
                ? "No chip is slow" + (chips.isUneven() ? ": this is imbalance." : ".")
                : "The chips share too few compute rows to tell whether one is slow.";
    }

    private static String percentiles(Pace pace) {
        String known = Pace.PERCENTILES.stream()
                .flatMap(percentile -> pace.stepSeconds(percentile).stream()
                        .mapToObj(seconds -> "p" + percentile + " " + Units.time(seconds)))
                .collect(Collectors.joining(", "));
        return known.isEmpty() ? "" : "; step time " + known;
    }

    /** The whole time where no tokens were counted. */
    private static String perToken(Pace pace, Elapsed time) {
        return Units.time(pace.perToken(time).orElse(time.seconds()));
    }
}
