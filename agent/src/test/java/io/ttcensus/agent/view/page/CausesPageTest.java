package io.ttcensus.agent.view.page;

import static io.ttcensus.agent.view.page.Browser.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.ttcensus.agent.daemon.Agent;
import io.ttcensus.agent.rig.Agents;
import io.ttcensus.agent.rig.Profiles;
import io.ttcensus.census.model.text.Units;
import io.ttcensus.testing.Script;
import io.ttcensus.testing.TestData;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.openqa.selenium.Keys;
import org.openqa.selenium.interactions.PointerInput;
import tools.jackson.databind.JsonNode;

/** The limit, the causes, the levers' variants and the roofline. */
@Tag("long")
class CausesPageTest extends InBrowser {
    private static final String IN_DRAM = "1024x1024:BFLOAT16:TILE:DRAM_INTERLEAVED";
    private static final String IN_L1 = "1024x1024:BFLOAT16:TILE:L1_INTERLEAVED";

    /** On Wormhole its DRAM limit is 216.6 µs, and its math limit 14.34 µs. */
    private static final String DECODE_MATMUL = "in=32x4096:BFLOAT16:TILE:L1_INTERLEAVED"
            + " in=4096x14336:BFLOAT8_B:TILE:DRAM_INTERLEAVED out=32x14336:BFLOAT16:TILE:L1_INTERLEAVED";

    private static final String AT_LIMIT = op("Matmul", DECODE_MATMUL + " chip=wormhole", "250e-6 4");

    /** Its math limit is 8.192 µs. */
    private static final String MATMUL_IN_L1 =
            op("Matmul", "in=%1$s in=%1$s out=%1$s chip=wormhole".formatted(IN_L1), "81.92e-6 2");

    @TempDir
    Path folder;

    @Test
    void theBestLeverShowsItsChangeWithCodeToCopy() {
        JsonNode change =
                openReportOf(Profiles.ofCase("one_worker_a_bank"), folder).at("/levers/0/changes/0");

        assertThat(browser.text("#levers details[open] li")).contains("num_workers_per_dram_bank 1 → 2 saves");
        assertThat(browser.find("#levers details[open] pre").getText())
                .isEqualTo(change.path("code").asString().strip());
        browser.find("#levers .copy").sendKeys(Keys.ENTER);
        assertThat(browser.texts("#levers .copy")).startsWith("Copied");
        assertThat(browser.clipboard()).isEqualTo(change.path("code").asString());
    }

    @Test
    void aRealProfileLeadsWithItsLimitAndCountsEveryLever() {
        JsonNode workload = openReportOf(TestData.realProfile("bh20_oft.csv"), folder);

        assertThat(browser.text("main"))
                .startsWith(workload.at("/limits/sentence").asString());
        assertThat(browser.texts("#causes li"))
                .isEqualTo(workload.path("causes")
                        .valueStream()
                        .map(each -> String.join(
                                " ",
                                each.path("cause").asString(),
                                each.path("meaning").asString(),
                                time(each, "/seconds"),
                                Units.percent(each.path("share").asDouble())))
                        .toList());
        assertThat(browser.texts("#levers strong")).hasSize(4);
        assertThat(workload.path("levers").valueStream())
                .anyMatch(lever -> lever.path("trifle").asBoolean());

        assertLeversShown(workload);
        browser.find("#levers summary").sendKeys(Keys.ENTER);
        assertThat(browser.texts("#levers details[open] li"))
                .hasSize(workload.at("/levers/0/variants").size())
                .first()
                .asString()
                .contains(
                        "Reshape: "
                                + workload.at("/levers/0/variants/0/description")
                                        .asString(),
                        "% of DRAM");
        assertThat(browser.complaints()).isEmpty();
    }

    @Test
    void eachOpLiesWhereItsLimitsPutItAndTheRestIsAccountedFor() {
        openRecorded(
                folder,
                AT_LIMIT + MATMUL_IN_L1 + copy("Clone", IN_DRAM, "58.254e-6 1") + copy("Move", IN_L1, "500e-6 1")
                        + copy("TooFast", IN_DRAM, "1e-6 20") + "key 0 Plain - 1\nrecord 257.906e-6 1\n");

        // An op that uses 86.7% of DRAM lies that far under the sloping roof, which rises a decade in a decade.
        double decadeUp = (place(".roof", "y1") - place(".roof", "y2")) / 2;
        double decadeAcross = (place(".roof", "x2") - place(".roof", "x1")) / 2;
        assertThat((place(".at_limit", "cx") - place(".roof", "x2")) / decadeAcross)
                .isCloseTo(Math.log10(14.336 / 216.63), within(0.001));
        assertThat((place(".roof", "y2") - place(".at_limit", "cy")) / decadeUp)
                .isCloseTo(Math.log10(14.336 / 250), within(0.001));
        assertThat((place(".roof", "y2") - place(".below_limit", "cy")) / decadeUp)
                .isCloseTo(-1, within(0.001));
        assertThat(place(".below_limit", "cx")).isGreaterThan(place(".roof", "x2") + decadeAcross);

        double none = number("#without-math .grid", "x1");
        assertThat((number("#without-math .marker", "cx") - none) / (number("#without-math .roof", "x1") - none))
                .isCloseTo(0.25, within(0.001));
        assertThat(labels()).isEqualTo(List.of("Matmul", "Matmul", "Clone"));
        assertThat(browser.text("#unplotted"))
                .contains(
                        "25.0% of the time, in ops that use neither DRAM nor matrix math",
                        "1.0% of the time, in ops whose shape is unreliable",
                        "12.9% of the time, in ops with no known limit");
    }

    @Test
    void aPointIsReadByMouseKeyboardAndTouchOnADarkPhoneAndItsNameStaysText() {
        openRecorded(folder, AT_LIMIT + MATMUL_IN_L1 + copy("<img%20src=x>%E2%80%AE", IN_DRAM, "15e-6 1"));
        assertThat(browser.text("#chosen")).contains("4096×14336 BFP8", "86.7% of DRAM and 5.7% of math", "at_limit");

        browser.point(PointerInput.Kind.MOUSE, "#with-math .below_limit");
        assertThat(browser.text("#chosen")).contains("2 ops of 81.92 µs", "10.0% of math");
        browser.find("#variant").sendKeys(Keys.ARROW_UP);
        assertThat(browser.text("#chosen")).contains("4 ops of 250.0 µs");
        assertThat(place(".ring", "cx")).isEqualTo(place(".at_limit", "cx"));

        browser.emulate(390, "dark");
        eventually(() -> assertThat(place("svg", "width")).isLessThan(390));
        browser.point(PointerInput.Kind.TOUCH, "#without-math .marker");
        assertThat(browser.text("#chosen")).startsWith("<img src=x>\\u202e: 1024×1024 BF16");
        assertThat(labels()).isEqualTo(List.of("Matmul", "Matmul", "<img src=x>\\u202e"));
        assertThat(browser.run("return document.documentElement.scrollWidth - document.documentElement.clientWidth"))
                .isEqualTo(0L);
        assertThat(browser.complaints()).isEmpty();
    }

    @Test
    void anOpenedLeverAndAChosenPointStaySoWhenOthersOvertakeThem() {
        Script.PLAIN.run(folder, AT_LIMIT + MATMUL_IN_L1);
        try (Agent agent = Agents.start(folder)) {
            browser.open(agent.url() + WORKLOAD);
            eventually(() -> assertThat(browser.texts("#levers .name")).containsExactly("at_limit", "below_limit"));
            browser.find("#levers details:last-child summary").click();
            browser.find("#variant").sendKeys(Keys.ARROW_DOWN);

            Script.PLAIN.run(folder, copy("Clone", IN_DRAM, "1e-3 2"));
            eventually(() -> assertThat(browser.texts("#levers .name")).startsWith("movement", "at_limit"));

            assertThat(browser.texts("#levers details[open]:last-child li"))
                    .singleElement()
                    .asString()
                    .contains("4096×14336 BFP8", "1.000 ms in all: 4 ops of 250.0 µs");
            assertThat(browser.text("#chosen")).contains("2 ops of 81.92 µs");
            assertThat(browser.complaints()).isEmpty();
        }
    }

    @Test
    void aLeverThatIsATrifleIsCountedAndCanBeShown() {
        openRecorded(folder, AT_LIMIT + copy("Clone", IN_DRAM, "1e-3 900"));

        assertThat(browser.texts("#levers .name")).containsExactly("movement");
        assertThat(browser.text("#all-levers")).isEqualTo("Show all 2 levers");
        browser.find("#all-levers").click();
        assertThat(browser.texts("#levers .name")).containsExactly("movement", "at_limit");
    }

    @Test
    void anUnknownChipHasNoLimitOrRooflineAndThePageSaysWhatToPass() {
        openRecorded(folder, op("Matmul", DECODE_MATMUL, "250e-6 4"));

        assertThat(browser.texts("#limit, #roofline")).isEmpty();
        assertThat(browser.text("#warnings")).contains("--chip wormhole");
        assertThat(browser.texts("#causes .name")).containsExactly("unexplained");
    }

    @Test
    void withoutDescribedOpsThereIsNoEmptySection() {
        openRecorded(folder, "key 0 f g 1\nrecord 1 1\n");

        assertThat(browser.texts("#limit, #causes, #roofline")).isEmpty();
        assertThat(browser.text("#levers")).contains("Nothing can be priced");
    }

    private static String op(String family, String spec, String secondsAndCount) {
        return "key 0 %s - 1024\ndescribed %s\nrecord %s\n"
                .formatted(family, (spec + " cores=64 fidelity=LoFi").replace(" ", "%20"), secondsAndCount);
    }

    /** In DRAM, its limit is 14.56 µs. */
    private static String copy(String family, String tensor, String secondsAndCount) {
        return op(family, "in=%1$s out=%1$s chip=wormhole".formatted(tensor), secondsAndCount);
    }

    private static Object labels() {
        return browser.run("return [...document.querySelectorAll('.plots .label')].map((each) => each.textContent)");
    }

    private static double place(String selector, String attribute) {
        return number("#with-math " + selector, attribute);
    }

    private static double number(String selector, String attribute) {
        return Double.parseDouble(String.valueOf(browser.find(selector).getDomAttribute(attribute)));
    }
}
