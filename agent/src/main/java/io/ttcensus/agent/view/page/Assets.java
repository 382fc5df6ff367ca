package io.ttcensus.agent.view.page;

import io.ttcensus.agent.io.Json;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.Base64;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.regex.Pattern;

/** The page's sources and uPlot, as text to put inside one document. */
final class Assets {
    private static final String UPLOT = "/META-INF/resources/webjars/uplot/1.6.30/";

    private static final Pattern IMPORT = Pattern.compile("from \"page/(\\w+\\.js)\";");

    private Assets() {}

    static String style() {
        return read(UPLOT + "dist/uPlot.min.css")
                + read("theme.css")
                + read("layout.css")
                + read("steps.css")
                + read("host.css");
    }

    /** uPlot, with its licence, which every copy must include. */
    static String library() {
        return "/*! uPlot\n" + read(UPLOT + "LICENSE") + "*/\n" + read(UPLOT + "dist/uPlot.iife.min.js");
    }

    /** Maps each module's name to a data URL that holds its source, so that the browser needs no second file. */
    static String importMap() {
        Map<String, String> imports = new TreeMap<>();
        addWithImports("main.js", imports);
        return Json.write(Map.of("imports", imports), false);
    }

    private static void addWithImports(String file, Map<String, String> imports) {
        if (!imports.containsKey("page/" + file)) {
            String source = read(file);
            String encoded = Base64.getEncoder().encodeToString(source.getBytes(StandardCharsets.UTF_8));
            imports.put("page/" + file, "data:text/javascript;base64," + encoded);
            IMPORT.matcher(source).results().forEach(found -> addWithImports(found.group(1), imports));
        }
    }

    static String read(String name) {
        try (InputStream bytes = Objects.requireNonNull(Assets.class.getResourceAsStream(name), name)) {
            return new String(bytes.readAllBytes(), StandardCharsets.UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
