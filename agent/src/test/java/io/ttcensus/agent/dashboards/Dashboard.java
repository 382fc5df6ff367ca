package io.ttcensus.agent.dashboards;

import io.ttcensus.agent.rig.Cli;
import io.ttcensus.agent.rig.Prometheus;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import tools.jackson.databind.JsonNode;

/** A shipped dashboard, with its variables filled in the way that Grafana's Prometheus data source does it. */
record Dashboard(JsonNode json) {
    private static final Pattern VARIABLE = Pattern.compile("\\$(\\w+)");
    private static final Pattern LABEL_VALUES = Pattern.compile("label_values\\((.*), (\\w+)\\)");

    record Query(String panel, String expression) {}

    static Dashboard named(String name) {
        return new Dashboard(Cli.parse(Shipped.read(Shipped.path("grafana/dashboards/ttcensus-" + name + ".json"))));
    }

    List<JsonNode> panels() {
        return json.path("panels")
                .valueStream()
                .filter(panel -> !panel.path("type").asString().equals("row"))
                .toList();
    }

    /** A variable that is not in {@code chosen} is at "All". */
    List<Query> queries(Map<String, List<String>> chosen) {
        return panels().stream()
                .flatMap(panel -> panel.path("targets")
                        .valueStream()
                        .map(target -> new Query(
                                panel.path("title").asString(),
                                fill(target.path("expr").asString(), chosen))))
                .toList();
    }

    /** The first query of a panel. */
    String query(String panel, Map<String, List<String>> chosen) {
        return queries(chosen).stream()
                .filter(query -> query.panel().equals(panel))
                .findFirst()
                .orElseThrow()
                .expression();
    }

    /** What a variable's list offers. */
    List<String> options(String name, Prometheus prometheus) {
        JsonNode variable = Cli.find(json.at("/templating/list"), "name", name);
        Matcher query = LABEL_VALUES.matcher(variable.path("query").asString());
        if (!query.matches()) {
            throw new AssertionError("not a list of label values: " + variable);
        }
        String filter = variable.path("regex").asString();
        return prometheus.labels(fill(query.group(1), Map.of()), query.group(2)).stream()
                .filter(Pattern.compile(filter.substring(1, filter.length() - 1))
                        .asMatchPredicate())
                .distinct()
                .toList();
    }

    private String fill(String expression, Map<String, List<String>> chosen) {
        Map<String, String> values = new HashMap<>(Map.of("__rate_interval", "1m", "__range", "30m"));
        for (JsonNode variable : json.at("/templating/list")) {
            String name = variable.path("name").asString();
            if (chosen.containsKey(name)) {
                values.put(name, text(chosen.get(name), variable.path("multi").asBoolean()));
            } else if (variable.has("allValue")) {
                values.put(name, variable.path("allValue").asString());
            }
        }
        return VARIABLE.matcher(expression).replaceAll(match -> {
            if (!values.containsKey(match.group(1))) {
                throw new AssertionError(match.group() + " has no value in " + expression);
            }
            return Matcher.quoteReplacement(values.get(match.group(1)));
        });
    }

    /** Escaped once for the regular expression and again for the string. Quotes are left as they are. */
    private static String text(List<String> values, boolean multi) {
        String text = multi
                ? values.stream()
                        .map(value -> value.replaceAll("[\\\\$^*{}\\[\\]+?.()|]", "\\\\$0"))
                        .collect(Collectors.joining("|", "(", ")"))
                : values.getFirst();
        return text.replace("\\", "\\\\");
    }
}
