package io.ttcensus.agent.view.page;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.sun.security.auth.module.UnixSystem;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.logging.Level;
import java.util.logging.Logger;
import org.awaitility.core.ThrowingRunnable;
import org.openqa.selenium.By;
import org.openqa.selenium.Keys;
import org.openqa.selenium.WebElement;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;
import org.openqa.selenium.interactions.Actions;
import org.openqa.selenium.interactions.Pause;
import org.openqa.selenium.interactions.PointerInput;
import org.openqa.selenium.interactions.Sequence;
import org.openqa.selenium.logging.LogEntry;
import org.openqa.selenium.logging.LogType;

/** The installed Chromium, headless, and able to reach loopback alone. */
final class Browser implements AutoCloseable {
    /** Selenium warns that it has no typed DevTools API for this Chromium, and none is used. */
    private static final Logger SELENIUM_LOG = Logger.getLogger("org.openqa.selenium");

    /** A finger that lifts while it moves starts a fling, and Chromium spends the next tap on stopping that. */
    private static final Duration REST = Duration.ofMillis(150);

    private final ChromeDriver driver;

    Browser() {
        SELENIUM_LOG.setLevel(Level.SEVERE);
        ChromeOptions options = new ChromeOptions()
                .setBinary(onPath("chromium"))
                .addArguments(
                        "--headless",
                        "--disable-gpu",
                        "--disable-quic",
                        "--disable-dev-shm-usage",
                        "--disable-background-networking",
                        "--disable-component-update",
                        "--disable-sync",
                        "--no-first-run",
                        "--no-proxy-server",
                        "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1");
        if (new UnixSystem().getUid() == 0) {
            options.addArguments("--no-sandbox");
        }
        options.setCapability("goog:loggingPrefs", Map.of(LogType.BROWSER, "WARNING"));
        driver = new ChromeDriver(
                new ChromeDriverService.Builder()
                        .usingDriverExecutable(onPath("chromedriver"))
                        .build(),
                options);
    }

    static void eventually(ThrowingRunnable assertion) {
        await().atMost(Duration.ofSeconds(60))
                .pollInterval(Duration.ofMillis(50))
                .untilAsserted(assertion);
    }

    /** Opens a page in a wide, light window. */
    void open(String url) {
        emulate(1360, "light");
        driver.get(url);
    }

    /** Leaves the page, and forgets the complaints about it. */
    void leave() {
        driver.get("about:blank");
        complaints();
    }

    void emulate(int width, String colourScheme) {
        driver.executeCdpCommand(
                "Emulation.setDeviceMetricsOverride",
                Map.of("width", width, "height", 800, "deviceScaleFactor", 1, "mobile", false));
        driver.executeCdpCommand(
                "Emulation.setEmulatedMedia",
                Map.of("features", List.of(Map.of("name", "prefers-color-scheme", "value", colourScheme))));
    }

    String address() {
        return Objects.requireNonNull(driver.getCurrentUrl());
    }

    void back() {
        driver.navigate().back();
    }

    /** Opens the present address afresh, as someone who was sent it would. */
    void reopen() {
        String address = address();
        driver.get("about:blank");
        driver.get(address);
    }

    /** Drags a pointer sideways for each pair of pixels from an element's middle, all at once. */
    void drag(PointerInput.Kind kind, String selector, int... fromAndTo) {
        WebElement element = find(selector);
        run("arguments[0].scrollIntoView({ block: 'center' })", element);
        PointerInput.Origin middle = PointerInput.Origin.fromElement(element);
        List<Sequence> drags = new ArrayList<>();
        for (int i = 0; i < fromAndTo.length; i += 2) {
            PointerInput pointer = new PointerInput(kind, kind.name() + i);
            drags.add(new Sequence(pointer, 0)
                    .addAction(pointer.createPointerMove(Duration.ZERO, middle, fromAndTo[i], 0))
                    .addAction(pointer.createPointerDown(0))
                    .addAction(pointer.createPointerMove(Duration.ZERO, middle, fromAndTo[i + 1], 0))
                    .addAction(new Pause(pointer, REST))
                    .addAction(pointer.createPointerUp(0)));
        }
        driver.perform(drags);
    }

    /** Whether each match lies whole in the window, with nothing over either end. */
    boolean seesAll(String selector) {
        return run("""
            const matches = [...document.querySelectorAll(arguments[0])];
            return matches.length > 0 && matches.every((element) => {
              const { left, right, top, bottom } = element.getBoundingClientRect();
              const at = (x) => element.contains(document.elementFromPoint(x, (top + bottom) / 2));
              return at(left + 2) && at(right - 2);
            });""", selector).equals(true);
    }

    /** Clicks a link or a button, and returns the text of the file that this saves in an empty folder. */
    String download(String selector, Path folder, String ending) throws IOException {
        driver.executeCdpCommand(
                "Browser.setDownloadBehavior", Map.of("behavior", "allow", "downloadPath", folder.toString()));
        find(selector).sendKeys(Keys.ENTER);
        eventually(() ->
                assertThat(folder.toFile().list()).singleElement().asString().endsWith(ending));
        Path file = folder.toFile().listFiles()[0].toPath();
        String text = Files.readString(file);
        Files.delete(file);
        return text;
    }

    /** What a paste gives. */
    String clipboard() {
        WebElement area = (WebElement) run("return document.body.appendChild(document.createElement('textarea'))");
        area.sendKeys(Keys.chord(Keys.CONTROL, "v"));
        return area.getDomProperty("value");
    }

    /** How far an element's top is below that of the window. */
    double top(String selector) {
        return ((Number) run("return document.querySelector(arguments[0]).getBoundingClientRect().top", selector))
                .doubleValue();
    }

    WebElement find(String selector) {
        return driver.findElement(By.cssSelector(selector));
    }

    /** Brings a mouse to the middle of an element, or taps it with a finger. */
    void point(PointerInput.Kind kind, String selector) {
        WebElement element = find(selector);
        run("arguments[0].scrollIntoView({ block: 'center' })", element);
        Actions moved = new Actions(driver).setActivePointer(kind, kind.name()).moveToElement(element);
        (kind == PointerInput.Kind.TOUCH ? moved.click() : moved).perform();
    }

    /** What each match that is on screen says, with single spaces between its parts. */
    List<String> texts(String selector) {
        List<?> texts = (List<?>) run("""
                return [...document.querySelectorAll(arguments[0])]
                    .filter((element) => element.checkVisibility())
                    .map((element) => element.innerText.replace(/\\s+/g, " ").trim());""", selector);
        return texts.stream().map(String::valueOf).toList();
    }

    String text(String selector) {
        return String.join(" ", texts(selector));
    }

    Object run(String script, Object... arguments) {
        return Objects.requireNonNullElse(driver.executeScript(script, arguments), "");
    }

    /** The console's errors and warnings since the last call, which include all that the page's policy refused. */
    List<String> complaints() {
        return driver.manage().logs().get(LogType.BROWSER).getAll().stream()
                .map(LogEntry::getMessage)
                .toList();
    }

    @Override
    public void close() {
        driver.quit();
    }

    private static File onPath(String program) {
        return Arrays.stream(System.getenv("PATH").split(":"))
                .map(folder -> Path.of(folder, program))
                .filter(Files::isExecutable)
                .findFirst()
                .orElseThrow(() -> new AssertionError(program + " is not on PATH: scripts/test installs it"))
                .toFile();
    }
}
