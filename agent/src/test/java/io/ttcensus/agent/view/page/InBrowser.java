package io.ttcensus.agent.view.page;

import static org.assertj.core.api.Assertions.assertThat;

import io.ttcensus.agent.daemon.Agent;
import io.ttcensus.agent.rig.Agents;
import io.ttcensus.agent.rig.Cli;
import io.ttcensus.census.model.text.Units;
import io.ttcensus.testing.Script;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.extension.BeforeAllCallback;
import org.junit.jupiter.api.extension.ExtensionContext.Namespace;
import org.junit.jupiter.api.extension.ExtensionContext.StoreScope;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.openqa.selenium.Keys;
import tools.jackson.databind.JsonNode;

/** Gives all tests in a JVM one browser, and compares what is on screen with a workload's JSON. */
abstract class InBrowser {
    /** After an agent's URL, it opens the workload that the page chooses. */
    static final String WORKLOAD = "/#view=workload";

    static Browser browser;

    /** The session's store closes it when this JVM has run its last class. */
    @RegisterExtension
    static final BeforeAllCallback START =
            context -> browser = context.getStore(StoreScope.LAUNCHER_SESSION, Namespace.GLOBAL)
                    .getOrComputeIfAbsent(Browser.class, _ -> new Browser(), Browser.class);

    /** A live page would go on polling a port that some later test may be given. */
    @AfterEach
    void leaveThePage() {
        browser.leave();
    }

    /** Opens the saved page of a source, and gives its first workload. */
    static JsonNode openReportOf(Object source, Path folder, Object... options) {
        Path page = folder.resolve("report.html");
        Cli.run(Stream.concat(Stream.of("report", source, "--output", page), Stream.of(options))
                        .toArray())
                .succeeded();
        browser.open(page.toUri().toString());
        return Cli.report(Stream.concat(Stream.of(source), Stream.of(options)).toArray())
                .at("/workloads/0");
    }

    static JsonNode openRecorded(Path folder, String script, String... variables) {
        Path segments = folder.resolve("segments");
        Script.PLAIN.run(segments, script, variables);
        try (Agent agent = Agents.start(segments)) {
            return openReportOf(agent.url(), folder);
        }
    }

    static String time(JsonNode node, String pointer) {
        return Units.time(node.requiredAt(pointer).asDouble());
    }

    static List<JsonNode> costliestFamilies(JsonNode workload) {
        return workload.path("families")
                .valueStream()
                .sorted(Comparator.comparingDouble(family -> -family.path("rows")
                        .valueStream()
                        .mapToDouble(row -> row.path("wholeSeconds").asDouble())
                        .sum()))
                .toList();
    }

    static void assertFitsShown(JsonNode workload) {
        List<String> panels = browser.texts("#families section");
        assertThat(panels).hasSize(workload.path("families").size());
        for (JsonNode family : workload.path("families")) {
            JsonNode fit = family.path("fit");
            String title = family.path("family").asString() + " "
                    + fit.path("verdict").asString().replace('_', ' ');
            String line = fit.has("fixedSeconds")
                    ? time(fit, "/fixedSeconds") + (" + " + time(fit, "/perTileSeconds")).replace("+ -", "− ")
                    : "no line";
            String words = fit.has("reason")
                    ? fit.path("reason").asString()
                    : Units.percent(fit.path("worstError").asDouble());
            assertThat(panels)
                    .filteredOn(panel -> panel.startsWith(title))
                    .singleElement()
                    .asString()
                    .contains(line, words);
        }
    }

    static void assertRowsShown(JsonNode workload) {
        double whole = workload.at("/summary/wholeSeconds").asDouble();
        List<String> expected = new ArrayList<>();
        for (JsonNode family : workload.path("families")) {
            for (JsonNode row : family.path("rows")) {
                JsonNode each = row.has("perToken") ? row.path("perToken") : row;
                long replays = row.path("recoveredOps").asLong();
                expected.add(String.join(
                                " ",
                                family.path("family").asString() + "/"
                                        + row.path("function").asString()
                                        + (row.has("meanNote")
                                                ? " " + row.path("meanNote").asString()
                                                : ""),
                                Units.count(row.path("tiles").asLong()),
                                time(row, "/meanSeconds"),
                                time(each, "/wholeSeconds"),
                                Units.number(each.path("ops").asDouble()),
                                Units.percent(row.path("wholeSeconds").asDouble() / whole))
                        + (replays == 0
                                ? ""
                                : " " + Units.count(replays) + " "
                                        + Units.count(row.path("rearms").asLong())));
            }
        }
        assertThat(browser.texts("#row-table tbody tr")).containsExactlyInAnyOrderElementsOf(expected);
    }

    /** Asks for all of them, where only some are shown. */
    static void assertLeversShown(JsonNode workload) {
        List<JsonNode> levers = workload.path("levers").valueStream().toList();
        if (browser.texts("#levers strong").size() < levers.size()) {
            assertThat(browser.text("#all-levers")).isEqualTo("Show all " + levers.size() + " levers");
            browser.find("#all-levers").sendKeys(Keys.ENTER);
        }
        assertThat(browser.texts("#levers strong"))
                .isEqualTo(levers.stream()
                        .map(lever -> lever.path("price").asString())
                        .toList());
        assertThat(browser.texts("#levers .advice"))
                .isEqualTo(levers.stream()
                        .map(lever -> lever.path("advice").asString())
                        .toList());
    }
}
