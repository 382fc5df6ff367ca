package io.ttcensus.agent.view.page;

import io.ttcensus.agent.report.Report;
import io.ttcensus.agent.report.ReportJson;
import io.ttcensus.agent.report.Timelines;
import java.io.IOException;
import java.io.Writer;
import java.util.Map;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The page as one document. Its Content-Security-Policy allows only the scripts and style that it contains. */
public final class WebPage {
    private static final Pattern SLOT = Pattern.compile("\\{\\{(\\w+)}}");

    private WebPage() {}

    /** The page that polls the agent which serves it. */
    public static String live() {
        return document("'self'", "");
    }

    /** The page with a report inside, which makes no request at all. */
    public static void write(Report report, Writer out) throws IOException {
        String start = "<script type=\"application/json\" id=\"report\">";
        String page = document("'none'", start + "</script>\n");
        int middle = page.indexOf(start) + start.length();
        out.write(page, 0, middle);
        // JSON has "<" only inside strings. Escaping it keeps a name from closing the element or opening a comment.
        ReportJson.write(report, Timelines.ALL, false, new Writer() {
            @Override
            public void write(char[] text, int from, int count) throws IOException {
                out.write(new String(text, from, count).replace("<", "\\u003c"));
            }

            @Override
            public void flush() {}

            @Override
            public void close() {}
        });
        out.write(page, middle, page.length() - middle);
    }

    private static String document(String mayFetch, String data) {
        // A hash would cover only the first module. A nonce passes on to those that it imports.
        String nonce = UUID.randomUUID().toString();
        String policy = String.join(
                "; ",
                "default-src 'none'",
                "script-src 'nonce-" + nonce + "'",
                "style-src 'nonce-" + nonce + "'",
                "img-src data:",
                "connect-src " + mayFetch,
                "base-uri 'none'",
                "form-action 'none'",
                "require-trusted-types-for 'script'");
        Map<String, String> slots = Map.of(
                "policy",
                policy,
                "style",
                "<style nonce=\"" + nonce + "\">" + Assets.style() + "</style>",
                "scripts",
                data
                        + script("text/javascript", nonce, Assets.library())
                        + script("importmap", nonce, Assets.importMap())
                        + script("module", nonce, "import \"page/main.js\";"));
        // One pass, so that inserted text which looks like a slot is not replaced too.
        return SLOT.matcher(Assets.read("page.html"))
                .replaceAll(slot -> Matcher.quoteReplacement(slots.getOrDefault(slot.group(1), slot.group())));
    }

    private static String script(String type, String nonce, String text) {
        return "<script type=\"" + type + "\" nonce=\"" + nonce + "\">" + text + "</script>\n";
    }
}
