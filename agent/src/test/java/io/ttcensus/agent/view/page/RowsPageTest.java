package io.ttcensus.agent.view.page;

import static io.ttcensus.agent.view.page.Browser.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.ttcensus.agent.rig.Profiles;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.openqa.selenium.Keys;

@Tag("long")
class RowsPageTest extends InBrowser {
    @TempDir
    Path folder;

    @Test
    void aFigureMatchesAsItIsShownAndOnlyWhole() {
        openReportOf(
                Profiles.write(
                        folder,
                        Profiles.op("Softmax", 6336, 738_200)
                                + Profiles.op("Softmax", 4032, 32_500)
                                + Profiles.op("Halo", 32, 1000)
                                + Profiles.op("Halo", 320, 900)
                                + Profiles.op("Conv2d", 7, 800)),
                folder);

        assertThat(tilesKeptBy("6,336")).containsExactly("6,336");
        assertThat(tilesKeptBy("6336")).containsExactly("6,336");
        assertThat(tilesKeptBy("32")).containsExactly("32");
        assertThat(tilesKeptBy("halo/-/32")).containsExactly("32");
        assertThat(tilesKeptBy("738.2 µs")).containsExactly("6,336");
        for (String typed : List.of("738.2 us", "738us", "738 μs", "0.7382ms", "0,738 ms", ".7 msec")) {
            assertThat(tilesKeptBy(typed)).as(typed).containsExactly("6,336");
        }
        assertThat(tilesKeptBy("32 us"))
                .as("not the row of 32 tiles, whose time is in µs")
                .containsExactly("4,032");
        assertThat(tilesKeptBy("738.2 ns")).isEmpty();
        assertThat(tilesKeptBy("softmax 4%")).containsExactly("4,032");
        assertThat(tilesKeptBy("MAX 4,032")).containsExactly("4,032");
        assertThat(tilesKeptBy("conv2")).containsExactly("7");
        assertThat(browser.text("#no-row")).isEmpty();
        assertThat(tilesKeptBy("336")).isEmpty();
        assertThat(tilesKeptBy("(.*")).isEmpty();
        assertThat(browser.text("#no-row")).startsWith("No row matches \"(.*\".");
        assertThat(browser.complaints()).isEmpty();
    }

    @Test
    void onAPhoneANameAndItsTimeStayInViewUnderTheTitles() {
        String ops = IntStream.rangeClosed(1, 191)
                .mapToObj(row -> Profiles.op("InterleavedToShardedPartialDeviceOperation", 1000 * row, 111_100 * row))
                .collect(Collectors.joining());
        openReportOf(Profiles.write(folder, ops), folder);
        browser.emulate(390, "light");
        browser.find("#all-rows").sendKeys(Keys.ENTER);
        String line = "#row-table tbody tr:nth-child(150) ";

        browser.run("document.querySelector(arguments[0]).scrollIntoView({ block: 'center' })", line);
        assertThat(browser.texts("#row-table th")).startsWith("family/function", "tiles", "mean", "time");
        assertThat(browser.seesAll(line + "td:nth-child(-n + 4), #row-table th:nth-child(-n + 4)"))
                .isTrue();

        browser.run("document.querySelector('#rows .scroller').scrollLeft = 1000");
        assertThat(browser.seesAll(line + "td:is(:first-child, :last-child), #row-table th:last-child"))
                .isTrue();
    }

    @Test
    void linksBackAndShowFewerFollowTheReader() {
        openReportOf(Profiles.manyFamilies(folder), folder);
        browser.find("#filter").sendKeys("halo");
        browser.reopen();
        eventually(() -> assertThat(browser.seesAll("#filter, #row-table tbody td:first-child"))
                .isTrue());

        browser.find("#filter").sendKeys(Keys.END + Keys.BACK_SPACE.toString().repeat(4));
        assertThat(browser.texts("#row-table tbody tr")).hasSize(20);
        browser.back();
        eventually(() ->
                assertThat(browser.find("#filter").getDomProperty("value")).isEqualTo("halo"));

        browser.find("#all-families").sendKeys(Keys.ENTER);
        browser.run("document.getElementById('all-families').scrollIntoView({ block: 'center' })");
        double button = browser.top("#all-families");
        browser.run("document.getElementById('all-families').click()");
        assertThat(browser.texts("#families section")).hasSize(8);
        assertThat(browser.top("#all-families")).isCloseTo(button, within(2.0));
        browser.back();
        eventually(() -> assertThat(browser.texts("#families section")).hasSize(23));
        assertThat(browser.top("#all-families")).isCloseTo(button, within(2.0));
    }

    private static List<String> tilesKeptBy(String filter) {
        browser.find("#filter").sendKeys(Keys.chord(Keys.CONTROL, "a"), filter);
        return browser.texts("#row-table td:nth-child(2)");
    }
}
