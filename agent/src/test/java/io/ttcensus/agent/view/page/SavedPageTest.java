package io.ttcensus.agent.view.page;

import static io.ttcensus.agent.view.page.Browser.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.ttcensus.agent.cli.Main;
import io.ttcensus.agent.rig.Cli;
import io.ttcensus.agent.rig.Profiles;
import io.ttcensus.census.model.text.Units;
import io.ttcensus.testing.Command;
import io.ttcensus.testing.Script;
import io.ttcensus.testing.TestData;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.openqa.selenium.Keys;
import org.openqa.selenium.interactions.PointerInput;
import tools.jackson.databind.JsonNode;

class SavedPageTest extends InBrowser {
    @TempDir
    Path folder;

    @Test
    void aRealProfileShowsTheFiguresOfItsJson() {
        JsonNode workload = openReportOf(TestData.realProfile("bh20_oft.csv"), folder);

        assertThat(browser.texts("#headlines .figure")).containsExactly("197.0 ms", "33 rows", "26.2%", "None");
        assertThat(browser.texts("#losses li")).containsExactly("dropped 0", "invalid 0", "re-arms 0");
        assertThat(browser.texts("#breakdown li"))
                .hasSize(9)
                .startsWith("GridSample " + time(costliestFamilies(workload).getFirst(), "/seconds") + " 26.0%")
                .endsWith("22 other families 18.94 ms 9.6%");
        assertThat(browser.text("main")).doesNotContainIgnoringCase("token");

        browser.find("#all-families").sendKeys(Keys.ENTER);
        browser.find("#all-rows").sendKeys(Keys.ENTER);
        assertFitsShown(workload);
        assertRowsShown(workload);
        assertThat(browser.complaints()).isEmpty();
    }

    @Test
    void aProfileIsFilteredAndSortedByKeyboardAndFitsADarkPhoneWithoutARequest() {
        JsonNode workload = openReportOf(Profiles.manyFamilies(folder), folder);

        browser.find("#all-families").sendKeys(Keys.ENTER);
        browser.find("#all-rows").sendKeys(Keys.ENTER);
        assertFitsShown(workload);
        assertRowsShown(workload);

        browser.find("#filter").sendKeys("gridsample");
        browser.find("button[value=tiles]").sendKeys(Keys.ENTER);
        assertThat(browser.texts("#row-table td:nth-child(2)")).containsExactly("4,032", "3,696", "2,464");
        browser.find("button[value=tiles]").sendKeys(Keys.SPACE);
        assertThat(browser.texts("#row-table td:nth-child(2)")).containsExactly("2,464", "3,696", "4,032");

        browser.emulate(360, "dark");
        assertThat(browser.run("return document.documentElement.scrollWidth - document.documentElement.clientWidth"))
                .isEqualTo(0L);
        assertThat(browser.find("body").getCssValue("background-color")).isEqualTo("rgba(14, 16, 22, 1)");
        assertThat(browser.run("return performance.getEntriesByType('resource').length"))
                .isEqualTo(0L);
        assertThat(browser.complaints()).isEmpty();
    }

    @Test
    void severalChipsShowTheSlowestOnesTimeAndNotTheirSum() {
        JsonNode workload = openReportOf(Profiles.unevenMesh(folder), folder);

        assertThat(browser.text("#headlines .clean")).contains("on chip 4", time(workload, "/chips/slowestSeconds"));
        assertThat(browser.texts("#breakdown li")).startsWith("RingJointSDPA 6.868 ms 59.0%");
        assertThat(browser.text("#chips"))
                .contains(time(workload, "/chips/sumSeconds"), "this is imbalance", "RingJointSDPA/-/57600")
                .contains("Chips 4 to 7 take 41% longer than chips 0 to 3", "RingJointSDPA is a collective")
                .doesNotContain("No chip is slow");
        assertThat(browser.texts("#chips .colour0 .name")).containsExactly("chip 4", "chip 5", "chip 6", "chip 7");
        assertThat(browser.texts("#headlines .hot, #headlines .explained, #fits > .heading"))
                .hasSize(3)
                .allMatch(text -> text.contains("over all 8 chips"));
        assertThat(browser.text("#rows-note")).contains("summed over 8 chips");
    }

    @Test
    void thePlotHasCleanPointsAndReplaysInTheirOwnColours() {
        openRecorded(folder, """
                key 0 calm f 10
                record 0.4 5
                key 0 upset f 10
                record 0.1 5
                recovered 0.5 1 2
                """);

        // For each plot: whether it has a point that is more blue than red, and one that is more red than blue.
        String colours = """
                return [...document.querySelectorAll("#families canvas")].map((canvas) => {
                    const copy = new OffscreenCanvas(canvas.width, canvas.height).getContext("2d");
                    copy.drawImage(canvas, 0, 0);
                    const { data } = copy.getImageData(0, 0, canvas.width, canvas.height);
                    const has = (test) => data.some((_, at) => at % 4 === 0 && data[at + 3] > 200 && test(at));
                    return [has((at) => data[at + 2] > data[at] + 100), has((at) => data[at] > data[at + 2] + 100)];
                }).join(" ");""";
        eventually(() -> assertThat(browser.run(colours)).isEqualTo("true,false true,true"));
        browser.find("#logarithmic").sendKeys(Keys.SPACE);
        eventually(() -> assertThat(browser.run(colours)).isEqualTo("true,false true,true"));
        assertThat(browser.complaints()).isEmpty();
    }

    @Test
    void aPlotsPointIsReadByKeyboardTouchAndMouseUnderAReadableName() {
        // A plot's axes end at 1.15 times its largest figures, so the first of these lies in its middle.
        openReportOf(Profiles.write(folder, Profiles.op("Grid", 2300, 2300) + Profiles.op("Grid", 4000, 4000)), folder);
        String middle = "Grid, 2,300 tiles: 2.300 µs, 1 op";

        browser.find("#families .plot").sendKeys(Keys.END);
        assertThat(browser.text(".readout")).isEqualTo("Grid, 4,000 tiles: 4.000 µs, 1 op");
        browser.find("#families .plot").sendKeys(Keys.ARROW_LEFT);
        assertThat(browser.text(".readout")).isEqualTo(middle);
        browser.run("document.querySelector('#families .readout').style.pointerEvents = 'auto'");
        assertThat(browser.seesAll("#families .readout")).isTrue();
        browser.run("document.querySelector('#families .readout').style.pointerEvents = ''");
        for (PointerInput.Kind pointer : List.of(PointerInput.Kind.TOUCH, PointerInput.Kind.MOUSE)) {
            browser.find("#filter").sendKeys("");
            assertThat(browser.text(".readout")).isEmpty();
            browser.point(pointer, "#families .u-over");
            assertThat(browser.text(".readout")).isEqualTo(middle);
        }
        assertThat(browser.complaints()).isEmpty();
    }

    @Test
    void aSplitAWindowAndTheHostsOpsAreShownAndTheReportCanBeSaved(@TempDir Path downloads) throws IOException {
        Path profile = Profiles.write(
                folder,
                Profiles.op("Early", 1, 1000)
                        + Profiles.signpost("<b>layer")
                        + Profiles.op("Grid", 8, 1000)
                        + Profiles.op("Grid", 16, 2000)
                        + Profiles.op("Grid", 24, 3000));
        openReportOf(profile, folder, "--from", "<b>layer");
        assertThat(browser.text("#recent"))
                .isEqualTo("These figures cover the ops from signpost \"<b>layer\" to the end.");
        assertThat(browser.texts("#split, #lead")).isEmpty();
        assertThat(browser.download("#get-json", downloads, ".json"))
                .contains("\"Grid\"")
                .doesNotContain("Early");

        JsonNode workload = openReportOf(Profiles.described(), folder, "--split", "dtype");
        assertThat(browser.text("#split .heading")).contains("Fits split by dtype");
        assertThat(browser.texts("#split td:first-child"))
                .isNotEmpty()
                .containsExactlyInAnyOrderElementsOf(workload.at("/split/groups")
                        .valueStream()
                        .map(group -> "%s/%s %s"
                                .formatted(
                                        group.path("family").asString(),
                                        group.path("function").asString(),
                                        group.path("values").asString())
                                .strip())
                        .toList());

        openReportOf(Profiles.mostlyOnTheHost(folder), folder);
        assertThat(browser.text("#lead")).contains("1 op took 9.000 ms, against 1.000 ms on the card");
        assertThat(browser.top("#lead")).isLessThan(100);
        assertThat(browser.complaints()).isEmpty();
    }

    @Test
    void namesStayTextAndTheLicenceGoesWithTheFile() throws IOException {
        openRecorded(folder, """
                key 0 </script><img%20src=x> <!--<script> 1
                record 3 1
                key 0 {{style}}$1\\ a%0A%E2%80%AEb 1
                record 2 1
                key 0 __proto__ constructor 1
                record 1 1
                """, "TTCENSUS_WORKLOAD=</title><b>w");

        assertThat(browser.texts("#row-table td.name"))
                .containsExactly(
                        "</script><img src=x>/<!--<script>", "{{style}}$1\\/a\\n\\u202eb", "__proto__/constructor");
        assertThat(browser.run("return document.title")).isEqualTo("</title><b>w · ttcensus");
        assertThat(browser.run("return document.images.length")).isEqualTo(0L);
        assertThat(browser.complaints()).isEmpty();
        assertThat(Files.readString(folder.resolve("report.html")))
                .contains("Leon Sorokin", "Permission is hereby granted");
    }

    @Test
    void whatIsInNoMeanIsStillShown() {
        JsonNode workload = openRecorded(folder, """
                key 0 gdn conv 256
                record 0.001 4
                record nan 2
                lost unjoined 7
                begin 0
                fail 0
                batched 4
                record 0.003 2
                record-step 2 0.05
                """, "PN_TT_ONCARD_BATCH_FAMILY=Gdn");

        assertThat(browser.texts("#losses li")).containsExactly("dropped 7", "invalid 2", "re-arms 0", "failed 1");
        assertThat(browser.text("#warnings")).contains("unjoined 7", "not_finite 2", "\"Gdn\" in PN_TT_ONCARD");
        double failed = workload.at("/perToken/failedSeconds").asDouble();
        double whole = 0.005 + failed;
        assertThat(browser.texts("#breakdown li"))
                .containsExactly(
                        "gdn 2.000 ms " + Units.percent(0.002 / whole),
                        "in batches 3.000 ms " + Units.percent(0.003 / whole),
                        "failed " + Units.time(failed) + " " + Units.percent(failed / whole));
        assertThat(browser.text("#breakdown"))
                .contains("add up to " + Units.time(whole) + ", but a token takes 25.00 ms");
        assertThat(browser.text("#replays tbody")).contains("gdn/conv/256", "failed");
        assertThat(browser.text("#status")).isEqualTo("Saved report");
    }

    @Test
    void chipsWithIncompleteTimesAreSaidToBeSo() {
        openRecorded(folder, "key 0 f g 1\nrecord 1 1\nkey 1 f g 1\nrecord 2 1\nlost unjoined 7\n");

        assertThat(browser.text("#chips")).contains("these times are incomplete");
        assertThat(browser.text("#levers")).contains("the chips' times are incomplete");
    }

    @Test
    void aSavedLadderIsPlottedWithItsPrice(@TempDir Path scratch) {
        Path saved = scratch.resolve("ladder.json");
        String program =
                "k=$PN_TT_ONCARD_BATCH; printf 'key 0 f g 1\\nbatched %d\\nrecord %de-6 5\\n' $k $((60 + 25 * k)) | \"$0\"";
        Command.java(
                        Main.class,
                        "ladder",
                        "--family=f",
                        "--repeat=1",
                        "--output",
                        saved,
                        "bash",
                        "-c",
                        program,
                        Script.PLAIN.program())
                .env("TTCENSUS_DIR", scratch.resolve("segments"))
                .run()
                .succeeded();

        openReportOf(saved, scratch);

        assertThat(browser.text("#ladder-price")).contains("300.0 µs of a run is their round trips");
        assertThat(browser.texts("#ladder-price td"))
                .containsExactly("f", "1 of 1", "60.00 µs ± 0", "5", "300.0 µs", "-", "262.5 µs with 8");
        assertThat(browser.texts("#ladder-plots section:has(canvas)"))
                .singleElement()
                .asString()
                .contains("f/g/1", "round trip 60.00 µs ± 0, each copy 25.00 µs");
        assertThat(browser.complaints()).isEmpty();
    }

    @Test
    void aComparisonIsOneFileWithAWaterfallAndNamesStayText(@TempDir Path scratch) throws IOException {
        Path after = Files.writeString(
                scratch.resolve("after.csv"),
                Files.readString(Profiles.ofCase("more_ops")).replace("Matmul", "<img src=x>"));
        Path page = Files.writeString(
                scratch.resolve("diff.html"),
                Cli.run("diff", Profiles.ofCase("base"), after, "--format=html").out());

        browser.open(page.toUri().toString());

        assertThat(browser.texts(".waterfall li"))
                .startsWith("base 344.4 µs", "new 646.2 µs", "added <img src=x> +600.0 µs", "removed Matmul -300.0 µs")
                .endsWith("in all +301.8 µs");
        assertThat((double) browser.find(".totals li:first-child i").getSize().getWidth()
                        / browser.find(".totals li:last-child i").getSize().getWidth())
                .isCloseTo(344.4 / 646.2, within(0.01));
        assertThat(browser.run("return document.images.length")).isEqualTo(0L);
        assertThat(browser.complaints()).isEmpty();
    }
}
