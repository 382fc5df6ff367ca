package io.ttcensus.agent.view.page;

import io.ttcensus.agent.io.Json;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;

/** The page's sources and uPlot, as text to put inside one document. */
final class Assets {
    private static final String UPLOT = "/META-INF/resources/webjars/uplot/1.6.30/";

    private static final List<String> MODULES = List.of(
            "address",
            "agent",
            "breakdown",
            "cards",
            "causes",
            "chips",
            "colours",
            "cursor",
            "dom",
            "families",
            "feed",
            "filter",
            "headlines",
            "ladder",
            "levers",
            "main",
            "more",
            "notices",
            "painter",
            "plot",
            "replays",
            "roofline",
            "roofs",
            "rows",
            "status",
            "step",
            "steps",
            "strip",
            "timeline",
            "tracks",
            "units",
            "variants",
            "workloads",
            "zoom");

    private Assets() {}

    static String template() {
        return read("page.html");
    }

    static String style() {
        return read(UPLOT + "dist/uPlot.min.css") + read("theme.css") + read("layout.css") + read("steps.css");
    }

    static String diffStyle() {
        return read("theme.css") + read("diff.css");
    }

    /** uPlot, with its licence, which every copy must include. */
    static String library() {
        return "/*! uPlot\n" + read(UPLOT + "LICENSE") + "*/\n" + read(UPLOT + "dist/uPlot.iife.min.js");
    }

    /** Maps each module's name to a data URL that holds its source, so that the browser needs no second file. */
    static String importMap() {
        Map<String, String> imports = new TreeMap<>();
        for (String module : MODULES) {
            byte[] source = read(module + ".js").getBytes(StandardCharsets.UTF_8);
            imports.put(
                    "page/" + module + ".js",
                    "data:text/javascript;base64," + Base64.getEncoder().encodeToString(source));
        }
        return Json.write(Map.of("imports", imports), false);
    }

    private static String read(String name) {
        try (InputStream bytes = Objects.requireNonNull(Assets.class.getResourceAsStream(name), name)) {
            return new String(bytes.readAllBytes(), StandardCharsets.UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
