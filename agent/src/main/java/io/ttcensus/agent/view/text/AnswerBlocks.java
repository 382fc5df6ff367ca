package io.ttcensus.agent.view.text;

import io.ttcensus.census.answers.Answers;
import io.ttcensus.census.answers.Provenance;
import io.ttcensus.census.answers.ReplayCause;
import io.ttcensus.census.model.Card;
import io.ttcensus.census.model.Key;
import io.ttcensus.census.model.Replays;
import io.ttcensus.census.model.text.Units;
import io.ttcensus.census.steps.Chips;
import io.ttcensus.census.steps.Pace;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;

/** The token rate, the chips and the replays as blocks. An empty part is left out. */
final class AnswerBlocks {
    private static final int LATEST_SHOWN = 5;
    private static final DateTimeFormatter TIME =
            DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss.SSS", Locale.ROOT).withZone(ZoneOffset.UTC);

    private AnswerBlocks() {}

    static void pace(Answers answers, Blocks out) {
        Provenance.pace(answers).stream().forEach(out::paragraph);
        List<String> provenance = Provenance.sentences(answers);
        if (!provenance.isEmpty()) {
            out.paragraph(String.join(" ", provenance));
        }
    }

    static void chips(Answers answers, Blocks out) {
        Chips chips = answers.chips();
        if (!chips.areSeveral()) {
            return;
        }
        Pace pace = answers.chipPace();
        String each = pace.hasTokens() ? " a token" : "";
        out.heading("Chips");
        chips.sentences(pace).forEach(out::paragraph);
        out.add(new TableOf<>(chips.all())
                .figure("chip", chip -> Long.toString(chip.device()))
                .figure("time" + each, chip -> pace.cost(chip.time()).text())
                .figure("compute time vs. other chips", Chips.Chip::slowdown, ratio -> Units.change(ratio - 1))
                .text(
                        "card",
                        chip -> chips.placement()
                                .cardOf(chip.device())
                                .map(Card::phrase)
                                .orElse(""))
                .build());
    }

    static void replays(Answers answers, Blocks out) {
        List<Replays.ReplayEvent> latest = answers.workload().replays().latest().reversed();
        if (!answers.replayCauses().isEmpty()) {
            out.heading("Why it replays");
            out.add(Block.bullets(answers.replayCauses().stream()
                    .limit(out.maxRows())
                    .map(ReplayCause::sentence)
                    .toList()));
        }
        if (!latest.isEmpty()) {
            out.heading("Latest replays and failures");
            out.add(new TableOf<>(latest.stream().limit(out.shown(LATEST_SHOWN)).toList())
                    .figure("ended (UTC)", event -> TIME.format(event.at()))
                    .text("row", event -> event.deviceKey().key().toString())
                    .figure("chip", event -> Long.toString(event.deviceKey().device()))
                    .figure("took", event -> Units.time(event.time()))
                    .figure("re-arms", event -> Units.count(event.rearms()))
                    .figure("outcome", event -> event.failed() ? "failed" : "replayed")
                    .text("after", event -> event.after().map(Key::toString).orElse(""))
                    .build());
        }
    }
}
