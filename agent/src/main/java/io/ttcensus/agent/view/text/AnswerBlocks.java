package io.ttcensus.agent.view.text;

import io.ttcensus.census.answers.Answers;
import io.ttcensus.census.answers.Provenance;
import io.ttcensus.census.answers.ReplayCause;
import io.ttcensus.census.model.Key;
import io.ttcensus.census.model.Replays;
import io.ttcensus.census.model.text.Units;
import io.ttcensus.census.steps.Chips;
import io.ttcensus.census.steps.Pace;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** The token rate, the chips and the replays as blocks. An empty part is left out. */
final class AnswerBlocks {
    private static final int LATEST_SHOWN = 5;
    private static final DateTimeFormatter TIME =
            DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss.SSS", Locale.ROOT).withZone(ZoneOffset.UTC);

    private AnswerBlocks() {}

    static List<Block> pace(Answers answers) {
        String provenance = String.join(" ", Provenance.sentences(answers));
        return Stream.concat(
                        Provenance.pace(answers).stream(), Stream.of(provenance).filter(text -> !text.isEmpty()))
                .<Block>map(Block.Paragraph::new)
                .toList();
    }

    static List<Block> chips(Answers answers) {
        Chips chips = answers.chips();
        if (!chips.areSeveral()) {
            return List.of();
        }
        Pace pace = answers.chipPace();
        String each = pace.hasTokens() ? " a token" : "";
        List<Block> blocks = new ArrayList<>(List.of(new Block.Heading(2, "Chips")));
        chips.sentences(pace).forEach(sentence -> blocks.add(new Block.Paragraph(sentence)));
        blocks.add(new TableOf<>(chips.all())
                .figure("chip", chip -> Long.toString(chip.device()))
                .figure("time" + each, chip -> pace.cost(chip.time()).text())
                .figure(
                        "compute time vs. other chips",
                        chip -> chip.slowdown().stream()
                                .mapToObj(ratio -> Units.change(ratio - 1))
                                .findFirst()
                                .orElse(""))
                .build());
        return blocks;
    }

    static List<Block> replays(Answers answers, int maxRows) {
        List<Replays.ReplayEvent> latest = answers.workload().replays().latest().reversed();
        List<Block> blocks = new ArrayList<>();
        if (!answers.replayCauses().isEmpty()) {
            blocks.add(new Block.Heading(2, "Why it replays"));
            blocks.add(new Block.Bullets(answers.replayCauses().stream()
                    .limit(maxRows)
                    .map(ReplayCause::sentence)
                    .toList()));
        }
        if (!latest.isEmpty()) {
            blocks.add(new Block.Heading(2, "Latest replays and failures"));
            blocks.add(new TableOf<>(latest.stream()
                            .limit(CensusBlocks.shown(maxRows, LATEST_SHOWN))
                            .toList())
                    .figure("ended (UTC)", event -> TIME.format(event.at()))
                    .text("row", event -> event.deviceKey().key().toString())
                    .figure("chip", event -> Long.toString(event.deviceKey().device()))
                    .figure("took", event -> Units.time(event.time()))
                    .figure("re-arms", event -> Units.count(event.rearms()))
                    .figure("outcome", event -> event.failed() ? "failed" : "replayed")
                    .text("after", event -> event.after().map(Key::toString).orElse(""))
                    .build());
        }
        return blocks;
    }
}
