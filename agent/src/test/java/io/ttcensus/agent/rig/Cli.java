package io.ttcensus.agent.rig;

import static org.assertj.core.api.Assertions.assertThat;

import io.ttcensus.agent.cli.Console;
import io.ttcensus.agent.cli.Main;
import io.ttcensus.testing.Command;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** The command line, run inside the test's JVM. */
public final class Cli {
    private Cli() {}

    public static Command.Result run(Object... arguments) {
        return runIn(Map.of(), false, arguments);
    }

    public static Command.Result runIn(Map<String, String> environment, boolean onTerminal, Object... arguments) {
        return runIn(environment, onTerminal, Optional.empty(), arguments);
    }

    /** On a host whose service has that file of settings. */
    public static Command.Result runBeside(Path service, Map<String, String> environment, Object... arguments) {
        return runIn(environment, false, Optional.of(service), arguments);
    }

    private static Command.Result runIn(
            Map<String, String> environment, boolean onTerminal, Optional<Path> service, Object[] arguments) {
        StringWriter out = new StringWriter();
        StringWriter err = new StringWriter();
        Console console =
                new Console(new PrintWriter(out), new PrintWriter(err), environment, _ -> onTerminal, service);
        int status =
                Main.run(console, Arrays.stream(arguments).map(String::valueOf).toArray(String[]::new));
        return new Command.Result(status, out.toString(), err.toString());
    }

    /** The JSON report of a source. */
    public static JsonNode report(Object... arguments) {
        Object[] words = Stream.concat(Stream.of("report", "--format", "json"), Arrays.stream(arguments))
                .toArray();
        return parse(run(words).succeeded().out());
    }

    public static JsonNode parse(String json) {
        return JsonMapper.shared().readTree(json);
    }

    /** The first item of an array whose field has this text. */
    public static JsonNode find(JsonNode array, String field, String text) {
        return array.valueStream()
                .filter(item -> item.path(field).asString().equals(text))
                .findFirst()
                .orElseThrow(() -> new AssertionError("no " + field + " " + text + " in " + array));
    }

    /** Exit status 2, no results, and one line that has all these words. */
    public static void assertRefused(Command.Result result, String... words) {
        assertThat(result.err())
                .hasLineCount(1)
                .startsWith("ttcensus: ")
                .contains(words)
                .doesNotContain("Exception");
        assertThat(result.out()).isEmpty();
        assertThat(result.status()).isEqualTo(2);
    }
}
