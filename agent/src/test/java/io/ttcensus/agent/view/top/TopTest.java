package io.ttcensus.agent.view.top;

import static org.assertj.core.api.Assertions.assertThat;

import io.ttcensus.agent.cli.Main;
import io.ttcensus.agent.daemon.Agent;
import io.ttcensus.agent.rig.Agents;
import io.ttcensus.agent.rig.Cli;
import io.ttcensus.agent.rig.Golden;
import io.ttcensus.census.answers.Answers;
import io.ttcensus.census.model.CardHealth;
import io.ttcensus.census.model.Clock;
import io.ttcensus.census.model.StepCounter;
import io.ttcensus.census.model.Steps;
import io.ttcensus.census.model.Workload;
import io.ttcensus.census.model.time.Elapsed;
import io.ttcensus.census.steps.Activity;
import io.ttcensus.testing.BusTree;
import io.ttcensus.testing.CapturedTree;
import io.ttcensus.testing.Command;
import io.ttcensus.testing.Script;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TopTest {
    private static final String DECODE = """
            key 0 eltwise add 4
            record 66.8e-6 80
            key 0 eltwise add 128
            record 277.6e-6 48
            key 0 eltwise add 384
            record 712.8e-6 24
            key 0 gdn delta%1B[2J 128
            record 400e-6 4
            key 0 gdn conv 256
            recovered 4502e-6 1 1
            record 738.2e-6 4
            record-step 1 0.05
            workload other NULL
            record 1 1
            """;
    /** Says afterwards how it ended, and whether the terminal's settings are as they were. */
    private static final String WATCHED =
            "trap : INT; echo before; old=$(stty -g); \"$@\"; echo \"status $?\"; [ \"$old\" = \"$(stty -g)\" ] && echo restored; sleep 100";

    @TempDir
    Path segments;

    @TempDir
    Path folder;

    @Test
    void inARealTerminalItSortsFiltersResizesAndLeavesCleanly() {
        Script.PLAIN.run(segments, DECODE);
        try (Agent agent = Agents.start(segments);
                Tmux tmux = top(agent, "NO_COLOR=")) {
            String screen = tmux.awaitText(
                    "dropped 0  invalid 0  re-arms 1", "20 tokens a second overall", "rows by time", "q quit");
            assertThat(screen)
                    .containsPattern("eltwise +35.78 ms +█+ +60.00 µs +1.700 µs +good")
                    .contains(
                            "[recovery]", "[outside descriptors]", "Order explains nothing", "gdn/delta\\u001b[2J/128");
            assertThat(firstRow(screen)).isEqualTo("eltwise/add/384");
            assertThat(tmux.run("capture-pane", "-p", "-e")).contains("\033[");

            tmux.keys("s");
            assertThat(firstRow(tmux.awaitText("rows by mean"))).isEqualTo("gdn/conv/256");
            tmux.keys("r", "/", "A", "d", "q", "BSpace", "d", "Enter");
            assertThat(tmux.awaitText("reversed, matching \"Add\"", "q quit")
                            .lines()
                            .dropWhile(line -> !line.startsWith("rows"))
                            .skip(1)
                            .filter(line -> line.contains("/"))
                            .map(line -> line.split(" ")[0]))
                    .containsExactly("eltwise/add/4", "eltwise/add/128", "eltwise/add/384", "");

            tmux.run("resize-window", "-x", 60, "-y", 15);
            assertThat(tmux.awaitText("rows 1-2 of 3", "re-arms 1", "q quit"))
                    .hasLineCount(15)
                    .doesNotContain("per tile");
            tmux.keys("Down");
            tmux.awaitText("rows 2-3 of 3");
            tmux.keys("Escape", "w");
            tmux.awaitText("other (host clock)  2 of 2", "gdn/conv/256");

            tmux.keys("t");
            tmux.awaitText("last 300.0 s", "gdn/conv/256");

            tmux.keys("q");
            assertThat(tmux.awaitText("before", "status 0", "restored")).doesNotContain("gdn");
            assertThat(tmux.run("display", "-p", "#{cursor_flag} #{alternate_on}"))
                    .isEqualTo("1 0\n");
        }
    }

    @Test
    void aTerminalWithoutASizeGetsTheUsualOne() {
        Script.PLAIN.run(segments, DECODE);
        try (Agent agent = Agents.start(segments);
                Tmux tmux =
                        Tmux.start(folder, 100, 30, "stty rows 0 cols 0; " + WATCHED, launcher(), "top", agent.url())) {
            List<String> lines = tmux.awaitText("eltwise/add/384", "q quit")
                    .stripTrailing()
                    .lines()
                    .toList();
            assertThat(lines).hasSize(24).allMatch(line -> line.length() <= 80);
        }
    }

    @Test
    void itFollowsTheAgentFromEmptyToGoneWithoutColourAndEndsAtControlC() {
        Agent agent = Agents.start(segments);
        try (Tmux tmux = top(agent, "NO_COLOR=1")) {
            try (agent) {
                tmux.awaitText("No workload yet");
                Script.PLAIN.run(segments, DECODE);
                tmux.awaitText("eltwise/add/384");
            }
            tmux.awaitText("UNREACHABLE", "The figures below are old", "eltwise/add/384");
            assertThat(tmux.run("capture-pane", "-p", "-e")).doesNotContain("\033");

            tmux.keys("C-c");
            tmux.awaitText("status 0", "restored");
        }
    }

    @Test
    void pipedItPrintsEveryWorkloadAndCardOnce() {
        Script.PLAIN.run(segments, DECODE);
        try (Agent agent =
                Agents.start(segments, CapturedTree.of("healthy", folder).root())) {
            Agents.scrapeUntil(agent.url(), scrape -> scrape.sum("card_up") == 2);

            Golden.assertMatches(
                    "top.txt",
                    Cli.run("top", agent.url(), "--sort", "name").succeeded().out());
        }
    }

    @Test
    void aCardWithoutTtKmdIsNoted() throws IOException {
        new BusTree(folder).addCard("0000:c1:00.0");
        try (Agent agent = Agents.start(segments, folder)) {
            Agents.scrapeUntil(agent.url(), scrape -> scrape.sum("pci_card_info") == 1);

            assertThat(Cli.run("top", agent.url()).succeeded().out()).contains("1 card without tt-kmd");
        }
    }

    @Test
    void theRateOfTheLastSecondsIsShownWithTheOverallOneAndAnEndedWorkloadIsIdle() {
        Workload all = stepped(10, 1);
        Panels panels = new Panels(100);

        assertThat(panels.status(
                                Answers.of(all),
                                Optional.of(
                                        new Activity(Activity.State.RUNNING, OptionalDouble.of(40), Optional.empty())))
                        .getLast()
                        .text())
                .isEqualTo("40 tokens a second now; 10 tokens a second overall");
        assertThat(panels.status(
                                Answers.of(all),
                                Optional.of(
                                        new Activity(Activity.State.IDLE, OptionalDouble.empty(), Optional.empty())))
                        .getLast()
                        .text())
                .startsWith("idle; ");
    }

    private static Workload stepped(long tokens, double seconds) {
        return Workload.of(
                "w",
                Clock.HOST,
                Map.of(),
                Steps.untimed(tokens, tokens)
                        .with(StepCounter.TIMED_TOKENS, tokens)
                        .with(StepCounter.TIME, Elapsed.ofSeconds(seconds)));
    }

    private Tmux top(Agent agent, String variable) {
        // The class path is longer than tmux takes on its command line.
        return Tmux.start(folder, 100, 30, WATCHED, "env", variable, launcher(), "top", agent.url());
    }

    private Path launcher() {
        String words = Command.of(Command.javaWords(List.of(), Main.class)).words().stream()
                .map(word -> "'" + word + "'")
                .collect(Collectors.joining(" "));
        try {
            Path script = Files.writeString(folder.resolve("ttcensus"), "#!/bin/sh\nexec " + words + " \"$@\"\n");
            return Files.setPosixFilePermissions(script, PosixFilePermissions.fromString("rwx------"));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static String firstRow(String screen) {
        return screen.lines()
                .dropWhile(line -> !line.startsWith("rows"))
                .skip(1)
                .findFirst()
                .orElseThrow()
                .split(" ")[0];
    }

    @Test
    void aCardAtItsTemperatureLimitIsTooHotAndComesFirst() {
        List<CardHealth> cards = Stream.of(74.9, 75.0)
                .map(celsius -> new CardHealth(
                        celsius.intValue(),
                        Optional.empty(),
                        Optional.empty(),
                        OptionalDouble.of(celsius),
                        OptionalDouble.of(75),
                        OptionalDouble.empty(),
                        OptionalDouble.empty(),
                        Optional.of(true)))
                .toList();

        assertThat(new Panels(100).cards(cards))
                .map(Line::text)
                .containsExactly("card 75  up, too hot  75 °C", "card 74  up  74.9 °C");
    }
}
