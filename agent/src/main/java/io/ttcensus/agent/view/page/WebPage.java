package io.ttcensus.agent.view.page;

import io.ttcensus.agent.report.Report;
import io.ttcensus.agent.report.ReportJson;
import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Base64;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The page as one document, whose policy lets nothing run or load but what is in it. */
public final class WebPage {
    private static final Pattern SLOT = Pattern.compile("\\{\\{(\\w+)}}");

    private WebPage() {}

    /** The page that polls the agent which serves it. */
    public static String live() {
        return document("'self'", "");
    }

    /** The page with a report inside, which makes no request at all. */
    public static String of(Report report) {
        // JSON has "<" only inside strings, and without one no name can end the element or open a comment.
        String json = new String(ReportJson.write(report, false), StandardCharsets.UTF_8).replace("<", "\\u003c");
        return document("'none'", "<script type=\"application/json\" id=\"report\">" + json + "</script>\n");
    }

    private static String document(String mayFetch, String data) {
        String style = Assets.style();
        String library = Assets.library();
        String script = Assets.script();
        String policy = String.join(
                "; ",
                "default-src 'none'",
                "script-src " + hash(library) + " " + hash(script),
                "style-src " + hash(style),
                "img-src data:",
                "connect-src " + mayFetch,
                "base-uri 'none'",
                "form-action 'none'",
                "require-trusted-types-for 'script'");
        Map<String, String> slots = Map.of(
                "policy", policy,
                "style", "<style>" + style + "</style>",
                "scripts", data + "<script>" + library + "</script>\n<script type=\"module\">" + script + "</script>");
        // In one pass, so that a name which looks like a slot stays a name.
        return SLOT.matcher(Assets.template())
                .replaceAll(slot -> Matcher.quoteReplacement(slots.getOrDefault(slot.group(1), slot.group())));
    }

    private static String hash(String text) {
        try {
            byte[] digest = MessageDigest.getInstance("SHA-256").digest(text.getBytes(StandardCharsets.UTF_8));
            return "'sha256-" + Base64.getEncoder().encodeToString(digest) + "'";
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException("every JDK has SHA-256", e);
        }
    }
}
