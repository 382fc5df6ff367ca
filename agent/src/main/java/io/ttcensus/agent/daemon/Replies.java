package io.ttcensus.agent.daemon;

import io.ttcensus.agent.http.Page;
import io.ttcensus.agent.io.BadInputException;
import io.ttcensus.agent.io.Json;
import io.ttcensus.agent.report.Comparison;
import io.ttcensus.agent.report.Report;
import io.ttcensus.agent.report.ReportJson;
import io.ttcensus.agent.report.Timelines;
import io.ttcensus.agent.view.page.DiffPage;
import io.ttcensus.agent.view.page.WebPage;
import io.ttcensus.agent.view.text.ComparisonView;
import io.ttcensus.agent.view.text.ResultFormat;
import io.ttcensus.agent.view.trace.TraceEvents;
import io.ttcensus.census.model.text.Names;
import java.io.IOException;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Optional;

/** Turns answers into replies, in the form that a request asks for. */
final class Replies {
    private static final String JSON = "application/json";
    private static final String TEXT = "text/plain; charset=utf-8";

    private Replies() {}

    /** Bad input becomes a 400 that says why. */
    static Page refusingBadInput(Page page) {
        return request -> {
            try {
                return page.get(request);
            } catch (BadInputException e) {
                return Page.Reply.text(400, Names.printable(String.valueOf(e.getMessage())));
            }
        };
    }

    static Page.Reply json(Object value) {
        return written(JSON, out -> Json.write(value, false, out));
    }

    /** As JSON with the timelines that the request asks for, as a saved page, or as a trace. */
    static Page.Reply report(Report whole, Page.Request request) {
        Report report = given(request, "only")
                .map(name -> whole.with(whole.census().only(name)))
                .orElse(whole);
        return switch (request.parameter("format", "json")) {
            case "json" -> {
                Timelines timelines = new Timelines(request.parameter("steps", Timelines.NONE.choice()));
                yield written(JSON, out -> ReportJson.write(report, timelines, false, out));
            }
            case "html" -> written("text/html; charset=utf-8", out -> WebPage.write(report, out));
            case "trace" -> {
                Timelines timelines = new Timelines(request.parameter("steps", Timelines.ALL.choice()));
                Report chosen = report.with(report.census().map(each -> each.with(timelines.chosenIn(each.log()))));
                if (!TraceEvents.hasSteps(chosen)) {
                    throw new BadInputException(
                            "no such step is kept: newer or slower ones have replaced it, or none was timed");
                }
                yield written(JSON, out -> TraceEvents.write(chosen, out));
            }
            default -> throw new BadInputException("format must be json, html or trace");
        };
    }

    static Page.Reply comparison(Comparison comparison, Page.Request request) {
        ComparisonView view = new ComparisonView(comparison);
        return switch (request.parameter("format", "json")) {
            case "json" -> written(JSON, out -> ResultFormat.JSON.write(view, out));
            case "markdown" -> written(TEXT, out -> ResultFormat.MARKDOWN.write(view, out));
            case "html" -> Page.Reply.html(DiffPage.of(comparison, List.of()));
            default -> throw new BadInputException("format must be json, html or markdown");
        };
    }

    static Optional<String> given(Page.Request request, String name) {
        return Optional.of(request.parameter(name, "")).filter(text -> !text.isEmpty());
    }

    private interface Text {
        void writeTo(Writer out) throws IOException;
    }

    private static Page.Reply written(String contentType, Text text) {
        return new Page.Reply(200, contentType, bytes -> {
            Writer out = new OutputStreamWriter(bytes, StandardCharsets.UTF_8);
            text.writeTo(out);
            out.flush();
        });
    }
}
