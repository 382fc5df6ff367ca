package io.ttcensus.agent.view.page;

import static io.ttcensus.agent.view.page.Browser.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.ttcensus.agent.daemon.Agent;
import io.ttcensus.agent.rig.Agents;
import io.ttcensus.agent.rig.Cli;
import io.ttcensus.agent.rig.Profiles;
import io.ttcensus.testing.Command;
import io.ttcensus.testing.Script;
import io.ttcensus.testing.StepLines;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.openqa.selenium.Keys;
import org.openqa.selenium.interactions.PointerInput;
import tools.jackson.databind.JsonNode;

/** The strip of steps, and a slow step's timeline. */
class StepsPageTest extends InBrowser {
    private static final String CANVAS = "#chosen-step canvas";

    @TempDir
    Path folder;

    @Test
    void anAgentStartedAfterAProgramHasEndedNamesItsStalledStepRowAndChip() {
        Path segments = folder.resolve("segments");
        String step = """
                key 0 attention f 32
                begin 0
                end 0
                key 1 matmul <b>f 128
                begin 0
                %send 0
                step 1
                """;
        Script.PLAIN.run(
                segments,
                step.formatted("").repeat(1000)
                        + step.formatted("sleep 0.7\n")
                        + step.formatted("").repeat(2000));

        try (Agent agent = Agents.start(segments)) {
            JsonNode slowest = Cli.report(agent.url()).at("/workloads/0/slowSteps/0");
            assertThat(slowest.path("seconds").asDouble()).isGreaterThan(0.7);
            assertThat(slowest.path("sentence").asString()).endsWith("more than usual in matmul/<b>f/128 on chip 1.");
            browser.open(agent.url() + WORKLOAD);
            eventually(() -> assertThat(browser.texts("#step-list button"))
                    .startsWith(slowest.path("sentence").asString()));
            assertThat(browser.text("#steps-note")).contains("of 3,001 steps");
            assertThat(
                            browser.texts(
                                    ".token .slow-note, .clean .slow-note, #breakdown .slow-note, #families .slow-note, #row-table .slow-note"))
                    .hasSizeGreaterThanOrEqualTo(5)
                    .allMatch(note -> note.endsWith("% is from slow steps"));

            browser.find("#step-list button").click();
            assertStallShown(slowest);
            browser.reopen();
            assertStallShown(slowest);

            openReportOf(agent.url(), folder);
            browser.find("#step-list button").sendKeys(Keys.ENTER);
            assertStallShown(slowest);
            assertThat(browser.complaints()).isEmpty();
        }
    }

    private static void assertStallShown(JsonNode step) {
        eventually(() -> assertThat(browser.text("#chosen-step h3"))
                .isEqualTo(step.path("sentence").asString()));
        assertThat(browser.text("#chosen-step .op")).startsWith("The culprit. matmul/<b>f, 128 tiles on chip 1: ");
        assertThat(browser.text("#chosen-step .labels .alarm")).isEqualTo("chip 1");
        assertThat(browser.text("#typical-step")).contains("a typical step", "chip 0 chip 1");
        assertThat(browser.address()).contains("step=" + step.path("id").asString());
        assertThat(redShares())
                .satisfiesExactly(
                        from -> assertThat(from).isLessThan(0.1),
                        to -> assertThat(to).isGreaterThan(0.9));
    }

    @Test
    void aStepIsChosenZoomedAndReadByKeyboardAndTheAddressKeepsIt() {
        openReportOf(profile(4_000_000, 0), folder);

        assertThat(browser.texts(".bars i")).hasSize(8);
        browser.find("#strip").sendKeys(Keys.HOME, Keys.ARROW_RIGHT, Keys.ENTER);
        assertThat(browser.text("#strip .readout")).isEqualTo("run 2: 4.000 ms");
        assertThat(browser.texts("#step")).isEmpty();
        browser.find("#strip").sendKeys(Keys.ARROW_RIGHT, Keys.ARROW_RIGHT, Keys.ARROW_RIGHT, Keys.ENTER);
        eventually(() -> assertThat(browser.text("#chosen-step .op"))
                .isEqualTo("The culprit. Norm, 8 tiles on chip 1: 5.000 ms, from 1.000 ms"));
        assertRedBetween(1.0 / 8, 6.0 / 8);

        browser.find(CANVAS).sendKeys(Keys.ARROW_RIGHT);
        assertThat(browser.text("#chosen-step .op")).isEqualTo("Add, 16 tiles on chip 1: 2.000 ms, from 6.000 ms");
        browser.find(CANVAS).sendKeys(Keys.ARROW_UP, Keys.ARROW_LEFT);
        assertThat(browser.text("#chosen-step .op")).isEqualTo("Norm, 8 tiles on chip 0: 1.000 ms, from 1.000 ms");

        // The last op stays at 7 ms of 8, so 3.5 to 7.5 ms are in view.
        browser.find(CANVAS).sendKeys("c", Keys.ARROW_RIGHT, "+");
        assertRedBetween(0, 2.5 / 4);
        eventually(() -> assertThat(browser.address()).contains("zoom="));
        browser.reopen();
        assertRedBetween(0, 2.5 / 4);
        browser.find(CANVAS).sendKeys("0");
        assertRedBetween(1.0 / 8, 6.0 / 8);

        browser.find("#close-step").sendKeys(Keys.ENTER);
        assertThat(browser.texts("#step")).isEmpty();
        browser.back();
        eventually(() -> assertThat(browser.text("#chosen-step h3")).startsWith("run 5: 8.000 ms"));
        assertThat(browser.complaints()).isEmpty();
    }

    @Test
    void onAPhoneAStepIsTappedAndPinchedAndAMouseDragsIt() {
        openReportOf(profile(4_000_000, 0), folder);
        browser.emulate(390, "light");

        browser.point(PointerInput.Kind.TOUCH, ".bars .slow");
        assertRedBetween(1.0 / 8, 6.0 / 8);
        assertThat(browser.run("return document.documentElement.scrollWidth - document.documentElement.clientWidth"))
                .isEqualTo(0L);

        // Twice as large about the middle leaves 2 to 6 ms in view.
        browser.drag(PointerInput.Kind.TOUCH, CANVAS, 0, 0, 40, 80);
        assertRedBetween(0, 1);
        browser.drag(
                PointerInput.Kind.MOUSE,
                CANVAS,
                0,
                -browser.find(CANVAS).getSize().getWidth() / 4);
        assertRedBetween(0, 0.75);

        browser.point(PointerInput.Kind.TOUCH, "#whole-step");
        assertRedBetween(1.0 / 8, 6.0 / 8);
        browser.drag(PointerInput.Kind.TOUCH, "#typical-step canvas", -30, -30);
        assertThat(browser.text("#typical-step .op")).startsWith("Add, 16 tiles on chip 0: 2.000 ms");
        assertThat(browser.complaints()).isEmpty();
    }

    @Test
    void timeOutsideOpsIsShownAsAGapAndAStepThatIsNotKeptSaysSo() {
        openReportOf(profile(0, 4_000_000), folder);

        browser.find(".bars .slow").click();
        eventually(() -> assertThat(browser.text("#chosen-step .op"))
                .isEqualTo("The culprit. Outside timed ops: 4.000 ms, from 1.000 ms"));

        browser.find("#step-list [value=typical]").click();
        eventually(() -> assertThat(browser.text("#chosen-step h3")).endsWith("4.000 ms, a typical step."));
        assertThat(browser.texts("#typical-step, #to-culprit")).isEmpty();

        browser.run("location.hash = 'step=run-99&zoom=x'");
        eventually(() -> assertThat(browser.text("#step-note")).startsWith("That step is not kept"));
        assertThat(browser.texts("#step canvas")).isEmpty();
        assertThat(browser.complaints()).isEmpty();
    }

    @Test
    void everySlowStepIsDrawnAsSlowAndTheLiveStripKeepsTheKeyboardsPlace() {
        String usual = StepLines.step(10, "0 f 10");
        try (Command.Running decode = Script.PLAIN.start(folder);
                Agent agent = Agents.start(folder)) {
            Script.tell(decode, usual.repeat(20) + (StepLines.step(50, "0 f 50") + usual.repeat(2)).repeat(30));
            browser.open(agent.url() + WORKLOAD);
            eventually(() -> assertThat(browser.texts(".bars .slow")).hasSize(30));
            assertThat(browser.texts(".bars .kept")).hasSizeLessThan(30);

            browser.find("#strip")
                    .sendKeys(Keys.HOME + Keys.ARROW_RIGHT.toString().repeat(19));
            String read = browser.text("#strip .readout");
            Script.tell(decode, usual.repeat(200));
            eventually(() -> assertThat(browser.text("#steps-note")).contains("of 310 steps"));
            assertThat(browser.text("#strip .readout")).isEqualTo(read).endsWith("10.00 ms");
            browser.find("#strip").sendKeys(Keys.ARROW_RIGHT);
            assertThat(browser.text("#strip .readout")).contains("50.00 ms, slow");
            browser.find("#strip").sendKeys(Keys.TAB);
            assertThat(browser.texts(".bars .slow:not(.older)")).isEmpty();
        }
    }

    @Test
    void aRowThatGrowsIsNamedWithItsTimesAndASteadyOneIsNot() {
        openRecorded(
                folder,
                IntStream.range(0, 600)
                        .mapToObj(step ->
                                "key 0 attention f 1\nrecord %de-6 1\nkey 0 mlp f 1\nrecord 0.002 1\nrecord-step 1 %de-6\n"
                                        .formatted(1000 + 2 * step, 3000 + 2 * step))
                        .collect(Collectors.joining()));

        assertThat(browser.texts("#growth li"))
                .singleElement()
                .asString()
                .matches("attention/f/1 has grown from 1\\.[0-2]\\d+ ms to [12]\\.\\d+ ms a step\\.");
        assertThat(browser.text("#steps-note")).isEqualTo("none of 600 steps was slow");
    }

    /** Eight steps of 1, 1 and 2 ms on two chips. In the fifth, Norm stalls on chip 1, or both chips wait before it. */
    private Path profile(long stallNanos, long gapNanos) {
        StringBuilder lines = new StringBuilder();
        for (int run = 1; run <= 8; run++) {
            for (int chip = 0; chip < 2; chip++) {
                long stall = run == 5 && chip == 1 ? stallNanos : 0;
                lines.append(Profiles.traced("Embed", chip, 4, 1_000_000, 0, "0," + run));
                lines.append(Profiles.traced("Norm", chip, 8, 1_000_000 + stall, run == 5 ? gapNanos : 0, "0," + run));
                lines.append(Profiles.traced("Add", chip, 16, 2_000_000, 0, "0," + run));
            }
        }
        return Profiles.write(folder, lines.toString());
    }

    private static void assertRedBetween(double from, double to) {
        eventually(() -> assertThat(redShares())
                .satisfiesExactly(
                        first -> assertThat(first).isCloseTo(from, within(0.02)),
                        last -> assertThat(last).isCloseTo(to, within(0.02))));
    }

    /** Where the culprit's red starts and ends in the last track, as shares of the width. */
    private static List<Double> redShares() {
        List<?> shares = (List<?>) browser.run("""
                const canvas = document.querySelector(arguments[0]);
                const copy = new OffscreenCanvas(canvas.width, canvas.height).getContext("2d");
                copy.drawImage(canvas, 0, 0);
                const { data } = copy.getImageData(0, canvas.height - 5, canvas.width, 1);
                const red = [...Array(canvas.width).keys()].filter((x) => data[4 * x] > 190 && data[4 * x + 1] < 60);
                return red.length > 0 ? [red[0] / canvas.width, red.at(-1) / canvas.width] : [];""", CANVAS);
        return shares.stream().map(share -> ((Number) share).doubleValue()).toList();
    }
}
