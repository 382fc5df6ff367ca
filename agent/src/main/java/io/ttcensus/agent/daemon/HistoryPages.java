package io.ttcensus.agent.daemon;

import io.ttcensus.agent.http.Page;
import io.ttcensus.agent.io.BadInputException;
import io.ttcensus.agent.io.TimeText;
import io.ttcensus.agent.report.Comparison;
import io.ttcensus.agent.report.HistoryJson;
import io.ttcensus.agent.report.Origin;
import io.ttcensus.agent.report.Report;
import io.ttcensus.agent.source.history.History;
import io.ttcensus.agent.source.history.Selection;
import io.ttcensus.agent.source.history.Sum;
import io.ttcensus.agent.source.ledger.Snapshot;
import io.ttcensus.agent.view.page.DiffPage;
import io.ttcensus.census.answers.OffCard;
import io.ttcensus.census.compare.Gate;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/** The routes of the history. */
record HistoryPages(Supplier<Snapshot> snapshots, Supplier<String> url) {
    private static final String ROUTE = "/api/v1/history/";
    private static final String RUNNING = "running";
    private static final String NO_ENTRY =
            "the history has no such entry: \"ttcensus history\" lists those that it has";

    Page.Reply list(Page.Request request) {
        String limit = request.parameter("limit", String.valueOf(Integer.MAX_VALUE));
        if (!limit.matches("\\d{1,18}")) {
            throw new BadInputException("limit must be a whole number");
        }
        return Replies.json(snapshots.get().history().list(selectionOf(request), Long.parseLong(limit)));
    }

    /** One entry, what is still running, a period, or a comparison. */
    Page.Reply report(Page.Request request) {
        String choice = request.path().substring(ROUTE.length());
        return choice.equals("diff")
                ? Replies.comparison(comparisonOf(request), request)
                : find(choice, selectionOf(request))
                        .map(report -> Replies.report(report, request))
                        .orElseGet(() -> Page.Reply.text(404, NO_ENTRY));
    }

    /** The comparison with links to its downloads, and back to the live page. */
    Page.Reply comparisonPage(Page.Request request) {
        String base = request.parameter("base", "");
        String next = request.parameter("new", "");
        List<DiffPage.Link> links = new ArrayList<>(
                List.of(DiffPage.Link.to("Host", "./"), DiffPage.Link.to("History", "./#view=history")));
        try {
            Comparison comparison = comparisonOf(request);
            links.add(DiffPage.Link.to("Base report", addressOf(base)));
            links.add(DiffPage.Link.to("New report", addressOf(next)));
            links.add(DiffPage.Link.to("Swap", "compare" + query(next, base)));
            String download = "." + ROUTE + "diff" + query(base, next) + "&format=";

            links.add(new DiffPage.Link("Download", download + "html", Optional.of("ttcensus-diff.html")));
            links.add(new DiffPage.Link("Markdown", download + "markdown", Optional.of("ttcensus-diff.md")));
            links.add(new DiffPage.Link("JSON", download + "json", Optional.of("ttcensus-diff.json")));
            return Page.Reply.html(DiffPage.of(comparison, links));
        } catch (BadInputException e) {
            Page.Reply page = Page.Reply.html(DiffPage.ofRefusal(String.valueOf(e.getMessage()), links));
            return new Page.Reply(400, page.contentType(), page.body());
        }
    }

    private static String query(String base, String next) {
        return "?base=" + encoded(base) + "&new=" + encoded(next);
    }

    private static String addressOf(String side) {
        return "./#entry="
                + runningName(side)
                        .map(name -> RUNNING + "&workload=" + encoded(name))
                        .orElse(encoded(side));
    }

    /** A side of a comparison is an entry's id, or "running:" and a workload's name. */
    private static Optional<String> runningName(String side) {
        return Optional.of(side)
                .filter(_ -> side.startsWith(RUNNING + ":"))
                .map(_ -> side.substring(RUNNING.length() + 1));
    }

    private static String encoded(String text) {
        return URLEncoder.encode(text, StandardCharsets.UTF_8);
    }

    private Comparison comparisonOf(Page.Request request) {
        return Comparison.of(List.of(side("base", request)), List.of(side("new", request)), Gate.DEFAULT)
                .withSourceWarnings();
    }

    private Comparison.Side side(String parameter, Page.Request request) {
        String choice = Replies.given(request, parameter)
                .orElseThrow(() ->
                        new BadInputException("a comparison needs \"base\" and \"new\": give each an entry's id"));
        Optional<String> running = runningName(choice);
        return new Comparison.Side(
                running.map(name -> name + " as it runs").orElse("entry " + choice),
                find(
                                running.isPresent() ? RUNNING : choice,
                                running.isPresent()
                                        ? Selection.of(running, Optional.empty(), Optional.empty())
                                        : selectionOf(request))
                        .orElseThrow(() -> new BadInputException(NO_ENTRY)));
    }

    private Optional<Report> find(String choice, Selection chosen) {
        Snapshot snapshot = snapshots.get();
        History history = snapshot.history();
        if (choice.equals("period")) {
            Sum sum = history.period(chosen);
            List<String> warnings = new ArrayList<>(snapshot.warnings());
            if (sum.covered().isEmpty()) {
                warnings.add((chosen.inside() ? "no entry lies wholly inside" : "no entry touches") + " that period. "
                        + HistoryJson.reach(history.reachesBackTo()));
            }
            return Optional.of(reportOf(sum, warnings, choice));
        }
        Optional<Sum> found = choice.equals(RUNNING)
                ? Optional.of(history.running(chosen))
                        .filter(sum -> sum.covered().isPresent())
                : Optional.of(choice)
                        .filter(id -> id.matches("\\d{1,18}"))
                        .flatMap(id -> history.entry(Long.parseLong(id)));
        return found.map(sum -> reportOf(sum, List.of(), choice));
    }

    /** It names no cards, since those of today may not be those of then. */
    private Report reportOf(Sum sum, List<String> warnings, String choice) {
        Origin origin = new Origin(
                Origin.Kind.HISTORY,
                url.get() + ROUTE + choice,
                Optional.empty(),
                OffCard.NONE,
                0,
                sum.warnings(),
                Optional.empty());
        return new Report(sum.census(), origin.warning(warnings).covering(sum.covered()));
    }

    private static Selection selectionOf(Page.Request request) {
        Instant now = Instant.now();
        Selection touching = Selection.of(
                Replies.given(request, "workload"),
                Replies.given(request, "since").map(text -> TimeText.instant(text, now, "since")),
                Replies.given(request, "until").map(text -> TimeText.instant(text, now, "until")));
        return request.parameter("inside", "").equals("true") ? touching.onlyInside() : touching;
    }
}
