package io.ttcensus.serve;

import io.ttcensus.http.Page;
import java.nio.charset.StandardCharsets;

/** The page at {@code /}, which leads to the others. */
final class LandingPage {
    private static final String HTML = """
            <!doctype html>
            <html lang="en">
            <meta charset="utf-8">
            <meta name="viewport" content="width=device-width, initial-scale=1">
            <meta name="color-scheme" content="light dark">
            <title>ttcensus</title>
            <body style="font-family: system-ui, sans-serif; margin: 2rem; line-height: 1.6">
            <h1>ttcensus</h1>
            <ul>
            <li><a href="metrics">metrics</a>, for Prometheus
            <li><a href="api/v1/census">api/v1/census</a>, the JSON report
            </ul>
            <p>For a table, run <code>ttcensus report</code> with this page's address.
            </html>
            """;

    private LandingPage() {}

    static Page.Reply reply() {
        return new Page.Reply(200, "text/html; charset=utf-8", HTML.getBytes(StandardCharsets.UTF_8));
    }
}
