package io.ttcensus.agent.view.page;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** The page's sources and uPlot, as text to put inside one document. */
final class Assets {
    private static final String UPLOT = "/META-INF/resources/webjars/uplot/1.6.30/";

    /** Each after those that it imports. */
    private static final List<String> MODULES = List.of(
            "units",
            "dom",
            "totals",
            "colours",
            "activity",
            "headlines",
            "breakdown",
            "levers",
            "chips",
            "plot",
            "families",
            "rows",
            "replays",
            "cards",
            "notices",
            "main");

    private static final Pattern IMPORT_OR_EXPORT =
            Pattern.compile("(?m)^import \\{[^}]*} from \"[^\"]*\";\n|^export ");

    private Assets() {}

    static String template() {
        return read("page.html");
    }

    static String style() {
        return read(UPLOT + "dist/uPlot.min.css") + read("theme.css") + read("layout.css");
    }

    /** With its licence, which must go wherever a copy does. */
    static String library() {
        return "/*! uPlot\n" + read(UPLOT + "LICENSE") + "*/\n" + read(UPLOT + "dist/uPlot.iife.min.js");
    }

    /** Inline modules cannot import each other, so they are joined into one, and share their top-level names. */
    static String script() {
        return MODULES.stream()
                .map(module -> IMPORT_OR_EXPORT.matcher(read(module + ".js")).replaceAll(""))
                .collect(Collectors.joining("\n"));
    }

    /** With the line ends that a browser makes of them, since the policy's hashes are of what it has parsed. */
    private static String read(String name) {
        try (InputStream bytes = Objects.requireNonNull(Assets.class.getResourceAsStream(name), name)) {
            return new String(bytes.readAllBytes(), StandardCharsets.UTF_8).replace("\r\n", "\n");
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
