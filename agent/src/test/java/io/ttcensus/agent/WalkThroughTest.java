package io.ttcensus.agent;

import static org.assertj.core.api.Assertions.assertThat;

import io.ttcensus.agent.rig.Agents;
import io.ttcensus.agent.rig.Launchers;
import io.ttcensus.testing.Command;
import io.ttcensus.testing.TestData;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs the commands of the walk-through, and finds in their output what it and the README show. */
@Tag("long")
class WalkThroughTest {
    private static final Pattern BLOCK = Pattern.compile("(?ms)^```(\\w*)\n(.*?)^```");

    /** Python gets a clock that only its sleeps move, so that a busy machine changes no verdict. */
    private static final String CLOCK = """
            #include <time.h>
            static long long nanos = 1000000000;
            void pass_seconds(double seconds) { nanos += seconds * 1e9; }
            int clock_gettime(clockid_t clock, struct timespec *time) {
                nanos += 1000;
                *time = (struct timespec){nanos / 1000000000, nanos % 1000000000};
                return 0;
            }
            """;

    private static final String PYTHON = """
            import ctypes, runpy, sys, time
            time.sleep = lambda seconds: ctypes.CDLL(None).pass_seconds(ctypes.c_double(seconds))
            runpy.run_path(sys.argv[1])
            """;

    private static final String PREAMBLE = """
            mkdir bin
            cc -shared -fPIC -xc -o bin/clock.so - <<<"$CLOCK"
            printf '#!/bin/bash\\nLD_PRELOAD=%q exec %q -c "$PYTHON" "$@"' "$PWD/bin/clock.so" \\
                "$(python3 -c 'import sys; print(sys.executable)')" | install /dev/stdin bin/python3
            export PATH=$PWD/bin:$PATH TMPDIR=$PWD TTCENSUS_DIR=$PWD/segments
            trap 'echo "status $? from $BASH_COMMAND" >&2' ERR
            """;

    private record Block(String language, String text) {}

    @TempDir
    Path checkout;

    @Test
    void itsCommandsGiveTheOutputThatIsShown() throws IOException {
        Launchers.in(checkout);
        List<Block> blocks = blocksOf("docs/getting-started.md");
        try (Command.Running demo = shell("exec " + blocks.getFirst().text, "127.0.0.1:0")
                .env("TTCENSUS_ROOT", checkout)
                .env("TTCENSUS_JAVA_OPTS", "-Djava.io.tmpdir=" + checkout)
                .start()) {
            String url = Agents.urlOf(demo);
            String address = URI.create(url).getAuthority();
            Agents.scrapeUntil(url, scrape -> scrape.sum("slow_steps_total", "family=Matmul") > 0);

            Command.Result result = shell(scriptOf(blocks).replace("127.0.0.1:10400", address), address)
                    .env("CLOCK", CLOCK)
                    .env("PYTHON", PYTHON)
                    .run();

            assertThat(result.err().lines())
                    .filteredOn(line -> line.startsWith("status "))
                    .satisfiesExactly(
                            line -> assertThat(line).startsWith("status 1 from ./ttcensus diff"),
                            line -> assertThat(line).startsWith("status 1 from ttcensus diff"));
            assertShownIn(result.out(), blocks);
            assertShownIn(result.out(), blocksOf("README.md"));
        }
    }

    private Command shell(String script, String agent) {
        return Command.of("bash", "-c", script)
                .in(checkout)
                .env("JAVA_HOME", System.getProperty("java.home"))
                .env("TTCENSUS_LISTEN", agent);
    }

    /** All that is typed in the second terminal. */
    private static String scriptOf(List<Block> blocks) {
        StringBuilder script = new StringBuilder(PREAMBLE);
        for (Block block : blocks.subList(1, blocks.size())) {
            script.append(
                    switch (block.language) {
                        case "sh" -> block.text;
                        case "python" -> "cat >model.py <<'END'\n" + block.text + "END\n";
                        default -> "";
                    });
        }
        return script.toString();
    }

    private static void assertShownIn(String output, List<Block> blocks) {
        List<String> passages = blocks.stream()
                .filter(block -> block.language.isEmpty())
                .flatMap(block -> Pattern.compile("(?m)^\\.\\.\\.$").splitAsStream(block.text))
                .map(WalkThroughTest::wording)
                .toList();

        assertThat(passages).hasSizeGreaterThan(3);
        assertThat(wording(output)).containsSubsequence(passages);
    }

    /** Without the figures and the layout, which follow the moment of the report. */
    private static String wording(String text) {
        return text.replaceAll("\\d([\\d,.]*\\d)?", "N").replaceAll("\\s+", " ").strip();
    }

    private static List<Block> blocksOf(String page) throws IOException {
        return BLOCK.matcher(Files.readString(TestData.project(page)))
                .results()
                .map(match -> new Block(match.group(1), match.group(2)))
                .toList();
    }
}
