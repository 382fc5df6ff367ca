package io.ttcensus.agent.daemon;

import io.ttcensus.agent.http.Page;
import io.ttcensus.agent.io.BadInputException;
import io.ttcensus.agent.io.Json;
import io.ttcensus.agent.io.JsonObject;
import io.ttcensus.agent.io.TimeText;
import io.ttcensus.agent.report.HistoryJson;
import io.ttcensus.agent.report.Origin;
import io.ttcensus.agent.report.Report;
import io.ttcensus.agent.source.history.History;
import io.ttcensus.agent.source.history.Selection;
import io.ttcensus.agent.source.history.Sum;
import io.ttcensus.agent.source.ledger.Snapshot;
import io.ttcensus.census.answers.OffCard;
import io.ttcensus.census.model.text.Names;
import java.io.OutputStreamWriter;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/** The routes of the history. */
record HistoryPages(Supplier<Snapshot> snapshots, Supplier<String> url) {
    Page.Reply list(Page.Request request) {
        return orRefusal(() -> {
            JsonObject list = snapshots.get().history().list(selectionOf(request));
            return new Page.Reply(
                    200,
                    "application/json",
                    out -> Json.write(list, false, new OutputStreamWriter(out, StandardCharsets.UTF_8)));
        });
    }

    /** One entry, or a period. */
    Page.Reply report(Page.Request request) {
        return orRefusal(() -> {
            Snapshot snapshot = snapshots.get();
            History history = snapshot.history();
            String choice = request.path().substring(request.path().lastIndexOf('/') + 1);
            if (choice.equals("period")) {
                Selection chosen = selectionOf(request);
                Sum sum = history.period(chosen);
                List<String> warnings = new ArrayList<>(snapshot.warnings());
                if (sum.covered().isEmpty()) {
                    warnings.add((chosen.inside() ? "no entry lies wholly inside" : "no entry touches")
                            + " that period. " + HistoryJson.reach(history.reachesBackTo()));
                }
                return reply(sum, warnings, request);
            }
            return Optional.of(choice)
                    .filter(id -> id.matches("\\d{1,18}"))
                    .flatMap(id -> history.entry(Long.parseLong(id)))
                    .map(sum -> reply(sum, List.of(), request))
                    .orElseGet(() -> Page.Reply.text(
                            404, "the history has no such entry: \"ttcensus history\" lists those that it has"));
        });
    }

    /** It names no cards, since those of today may not be those of then. */
    private Page.Reply reply(Sum sum, List<String> warnings, Page.Request request) {
        Origin origin = new Origin(
                Origin.Kind.HISTORY,
                url.get() + request.path(),
                Optional.empty(),
                OffCard.NONE,
                0,
                sum.warnings(),
                Optional.empty());
        return Agent.reply(new Report(sum.census(), origin.warning(warnings).covering(sum.covered())), request);
    }

    private static Selection selectionOf(Page.Request request) {
        Instant now = Instant.now();
        Selection touching = Selection.of(
                given(request, "workload"),
                given(request, "since").map(text -> TimeText.instant(text, now, "since")),
                given(request, "until").map(text -> TimeText.instant(text, now, "until")));
        return request.parameter("inside", "").equals("true") ? touching.onlyInside() : touching;
    }

    private static Optional<String> given(Page.Request request, String name) {
        return Optional.of(request.parameter(name, "")).filter(text -> !text.isEmpty());
    }

    private static Page.Reply orRefusal(Supplier<Page.Reply> page) {
        try {
            return page.get();
        } catch (BadInputException e) {
            return Page.Reply.text(400, Names.printable(String.valueOf(e.getMessage())));
        }
    }
}
