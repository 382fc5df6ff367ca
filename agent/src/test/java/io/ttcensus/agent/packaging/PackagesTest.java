package io.ttcensus.agent.packaging;

import static org.assertj.core.api.Assertions.assertThat;

import io.ttcensus.agent.rig.Agents;
import io.ttcensus.agent.rig.Cli;
import io.ttcensus.agent.rig.Launchers;
import io.ttcensus.agent.rig.Profiles;
import io.ttcensus.agent.rig.Scrape;
import io.ttcensus.testing.Command;
import io.ttcensus.testing.TestData;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

/** Builds the packages from a clone, so that the checkout's own build is left alone. Nothing is installed on this host. */
@Tag("long")
class PackagesTest extends WheelTests {
    private static final String UNIT = "lib/systemd/system/ttcensus.service";

    @TempDir
    static Path work;

    private static Path clone;
    private static Command.Result firstDemo;
    private static Path tarball;
    private static Path deb;

    @BeforeAll
    @Timeout(value = 20, unit = TimeUnit.MINUTES)
    static void cloneAndPackage() throws IOException, InterruptedException {
        clone = work.resolve("clone");
        Command.of("git", "clone", "--quiet", "file://" + repositoryOfTheWorkingTree(), clone)
                .run()
                .succeeded();
        // The builder's own collector must stop neither Maven nor the making of the cache.
        String collector = "-XX:+UseParallelGC";
        firstDemo = patiently(
                Command.of("./ttcensus", "demo", "--seconds", 1, onNoHost()).env("JAVA_TOOL_OPTIONS", collector));
        List<String> built = patiently(Command.of("scripts/package", work.resolve("the packages"))
                        .env("JAVA_TOOL_OPTIONS", collector))
                .out()
                .lines()
                .toList();
        assertThat(built).hasSize(3);
        wheel = Path.of(built.get(2));
        tarball = Path.of(built.get(0));
        deb = Path.of(built.get(1));
        // So that nothing in a package can lean on where it was built.
        clone = Files.move(clone, work.resolve("moved"));

        unpacked = untar(work.resolve("a folder/ttcensus"));
        pathWithoutJava = Files.createDirectory(work.resolve("path"));
        Command.of("bash", "-c", "cp \"$(command -v readlink)\" \"$0\"", pathWithoutJava)
                .run()
                .succeeded();
    }

    /** What git would commit of the working tree, which need not be a repository itself. */
    private static Path repositoryOfTheWorkingTree() {
        Path repository = work.resolve("origin.git");
        Command.of("git", "init", "--quiet", "--bare", repository).run().succeeded();
        List<Object> git = List.of(
                List.of("git", "--git-dir", repository, "--work-tree", "."),
                List.of("-c", "user.name=test", "-c", "user.email=test@example.org", "-c", "commit.gpgsign=false"));
        Command.of(git, "add", "--all").in(TestData.project("")).run().succeeded();
        Command.of(git, "commit", "--quiet", "--message", "Working tree")
                .in(TestData.project(""))
                .run()
                .succeeded();
        return repository;
    }

    private static Command.Result patiently(Command command) throws InterruptedException {
        try (Command.Running running = command.in(clone).start()) {
            assertThat(running.process().waitFor(15, TimeUnit.MINUTES)).isTrue();
            return running.finish().succeeded();
        }
    }

    private static Path untar(Path prefix) throws IOException {
        Command.of("tar", "-xzf", tarball, "--strip-components=1", "-C", Files.createDirectories(prefix))
                .run()
                .succeeded();
        return prefix;
    }

    private static List<Object> onNoHost() {
        return List.of("--listen", "127.0.0.1:0", "--root", work);
    }

    /** The tarball's launcher, with no variable but a PATH that has no Java. */
    private static Command packaged(Object... arguments) {
        return Command.of("env", "-i", "PATH=" + pathWithoutJava, unpacked.resolve("bin/ttcensus"), List.of(arguments))
                .in(work);
    }

    @Nested
    class UnderSystemd extends SystemdTests {
        @Override
        Path deb() {
            return deb;
        }
    }

    @Test
    void aCloneBuildsItselfAndRunsTheDemo() {
        assertThat(firstDemo.err()).contains("building", "no card is involved");
        assertThat(firstDemo.out()).matches("http://127.0.0.1:\\d+/\n");
        assertThat(Command.of("git", "status", "--porcelain")
                        .in(clone)
                        .run()
                        .succeeded()
                        .out())
                .isEmpty();
    }

    @Test
    void theTarballRunsTheDemoOnItsOwnRuntime() throws IOException {
        try (Command.Running demo = packaged("demo", onNoHost()).start()) {
            String url = Agents.urlOf(demo);
            Scrape scrape = Agents.scrapeUntil(url, each -> each.sum("tokens_total") >= 5);
            assertThat(scrape.sum("descriptors_total", "family=eltwise")).isPositive();
            assertThat(demo.process().info().command().orElseThrow())
                    .startsWith(unpacked.toRealPath().toString());
            assertThat(packaged("report", url).run().succeeded().out()).contains("eltwise");
            demo.signal("TERM");
            assertThat(demo.finish().succeeded().err()).doesNotContain("WARN", "Exception", "Error");
        }
    }

    @Test
    void runKeepsTheEnvironmentFromEachPackageAndFromTheClone(@TempDir Path folder) throws IOException {
        Command.of("dpkg-deb", "--extract", deb, folder.resolve("deb")).run().succeeded();
        for (Path launcher : List.of(
                unpacked.resolve("bin/ttcensus"), folder.resolve("deb/usr/bin/ttcensus"), clone.resolve("ttcensus"))) {
            Launchers.assertRunKeepsTheEnvironment(launcher, Files.createTempDirectory(folder, "run"));
        }
    }

    @Test
    void diffExitsWithOneOnlyForARegression() {
        Path base = Profiles.ofCase("base");
        Path launcher = unpacked.resolve("bin/ttcensus");

        assertThat(packaged("diff", base, base, "--format=junit")
                        .run()
                        .succeeded()
                        .out())
                .contains("<testsuite");
        assertThat(packaged("diff", base, Profiles.ofCase("more_ops")).run().status())
                .isEqualTo(1);
        assertThat(Command.of(launcher, "diff", base, base)
                        .env("TTCENSUS_JAVA_OPTS", "-XX:+NoSuchOption")
                        .run()
                        .status())
                .isEqualTo(2);
    }

    @Test
    void aProgramBuiltAgainstTheSdkIsCounted(@TempDir Path folder) throws IOException {
        Files.writeString(folder.resolve("decode.c"), """
                #include <ttcensus.h>
                int main(void) {
                    for (int i = 0; i < 7; i++) {
                        ttc_span span;
                        ttc_begin(&span, ttc_key_of(0, "matmul", "mm", 32));
                        ttc_end(&span);
                    }
                }
                """);
        Path sdk = untar(folder.resolve("unpacked")).resolve("lib/ttcensus/sdk");
        Command.of("bash", "-c", "cc decode.c -o decode $(pkg-config --cflags --libs ttcensus)")
                .env("PKG_CONFIG_PATH", sdk.resolve("lib/pkgconfig"))
                .in(folder)
                .run()
                .succeeded();
        Path segments = folder.resolve("segments");
        Command.of(folder.resolve("decode")).env("TTCENSUS_DIR", segments).run().succeeded();
        try (Command.Running agent =
                packaged("serve", "--dir", segments, onNoHost()).start()) {
            assertThat(Scrape.of(Agents.urlOf(agent)).value("descriptors_total", "workload=decode", "family=matmul"))
                    .isEqualTo(7);
        }
    }

    @Test
    void theRuntimeIsTrimmedAndStillServesTheOtherCommands() {
        assertThat(Command.of(unpacked.resolve("lib/ttcensus/runtime/bin/java"), "--list-modules")
                        .run()
                        .succeeded()
                        .out())
                .doesNotContain("jdk.compiler", "jdk.jshell");
        assertThat(packaged("doctor", "--dir", work.resolve("segments"), onNoHost())
                        .run()
                        .succeeded()
                        .out())
                .contains("0 failures");
        // Its verdict depends on the host's load. That it has one shows that its second JVM ran.
        JsonNode selftest = Cli.parse(packaged("selftest", "--min-time", "1ms", "--format", "json")
                .run()
                .out());
        assertThat(selftest.has("passed")).as("%s", selftest).isTrue();
    }

    @Test
    void theAheadOfTimeCachesSurviveUnpackingAndHoldNoMachineCode() {
        assertThat(withJavaOptions(unpacked, "-XX:AOTMode=on -Xlog:class+load,aot+codecache*=debug")
                        .out())
                .contains("io.micrometer.core.instrument.MeterRegistry source: shared objects file")
                .contains("io.ttcensus.agent.cli.Main source: shared objects file")
                .contains("AOT Code Cache is empty");
        assertThat(Command.of(unpacked.resolve("bin/ttcensus"), "report", "--help")
                        .env("TTCENSUS_JAVA_OPTS", "-XX:AOTMode=on -Xlog:class+load,aot+codecache*=debug")
                        .run()
                        .out())
                .contains("de.siegmar.fastcsv.reader.CsvReader source: shared objects file")
                .contains("AOT Code Cache is empty");
    }

    @Test
    void neitherAStaleCacheNorTheUsersOwnOptionsKeepItFromStarting(@TempDir Path folder) throws IOException {
        Command.of("touch", "-d", "2001-01-01", untar(folder).resolve("lib/ttcensus/ttcensus.jar"))
                .run()
                .succeeded();

        assertThat(Stream.concat(
                        Stream.of(withJavaOptions(folder, "")),
                        Stream.of(
                                        "-Xshare:off",
                                        "-Xshare:on",
                                        "-Xmx8m",
                                        "-Xmx16m",
                                        "-Xmx40g",
                                        "-Xmx256m -Xmn8m",
                                        "-Xms64m -Xmn62m",
                                        "-Xms2m",
                                        "-XX:MinHeapFreeRatio=60")
                                .map(options -> withJavaOptions(unpacked, options))))
                .allSatisfy(result -> assertThat(result.out() + result.err()).matches("ttcensus \\S+\n"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"UseG1GC", "UseSerialGC", "UseParallelGC", "UseZGC"})
    void theUsersCollectorIsInForce(String collector) {
        assertThat(Command.of(unpacked.resolve("bin/ttcensus"), "--version")
                        .env("JAVA_TOOL_OPTIONS", "-XX:+PrintCommandLineFlags -XX:+" + collector)
                        .run()
                        .succeeded()
                        .out())
                .matches("(?s).* -XX:\\+" + collector + " .*\nttcensus \\S+\n");
    }

    private static Command.Result withJavaOptions(Path prefix, String options) {
        return Command.of(prefix.resolve("bin/ttcensus"), "--version")
                .env("TTCENSUS_JAVA_OPTS", options)
                .run()
                .succeeded();
    }

    @Test
    void thePackageHelpsAndSuggests() {
        assertThat(packaged("--help").run().succeeded().out())
                .isEqualTo(Cli.run("--help").out());
        assertThat(packaged("serve", "--lisen").run().err()).contains("did you mean --listen");
    }

    @Test
    void theLauncherOpensNamesThatAreNotAsciiInTheCLocale() {
        String script = "name=$'\\303\\251'; env -i PATH=\"$1\" \"$0\" sdk $name && ls $name/include; rm -r $name";
        assertThat(Command.of("bash", "-c", script, unpacked.resolve("bin/ttcensus"), pathWithoutJava)
                        .in(work)
                        .run()
                        .succeeded()
                        .out())
                .contains("ttcensus.h");
    }

    @Test
    void theTarballsUnitIsSoundUnderUsrLocal(@TempDir Path root) throws IOException {
        assertComplete(untar(root.resolve("usr/local")));
        assertSystemdAccepts(root);
    }

    @Test
    void theDebHoldsTheSameUnderUsr(@TempDir Path root) throws IOException {
        Command.of("dpkg-deb", "--raw-extract", deb, root).run().succeeded();
        assertComplete(root.resolve("usr"));
        assertSystemdAccepts(root);
        Command.of("md5sum", "--check", "--quiet", "DEBIAN/md5sums")
                .in(root)
                .run()
                .succeeded();
        assertThat(root.resolve(Files.readString(root.resolve("DEBIAN/conffiles"))
                        .strip()
                        .substring(1)))
                .isRegularFile();
        String version = Command.of(root.resolve("usr/bin/ttcensus"), "--version")
                .run()
                .succeeded()
                .out();
        assertThat(Files.readString(root.resolve("DEBIAN/control")))
                .contains("Version: " + version.split("\\s", -1)[1].replace('-', '~') + "\n")
                .containsPattern("Depends: libc6 \\(>= 2\\.\\d+\\)");
        assertThat(Command.of("dpkg-deb", "--contents", deb)
                        .run()
                        .succeeded()
                        .out()
                        .lines())
                .allMatch(line -> line.matches("(l.{9}|[d-]r..r-.r-.) root/root .*"));
    }

    private static void assertComplete(Path prefix) throws IOException {
        assertThat(Stream.of(
                        "lib/ttcensus/sdk/include/ttcensus.h",
                        "lib/ttcensus/sdk/python/ttcensus/__init__.py",
                        "share/ttcensus/dashboards/grafana/dashboards/ttcensus-decode.json",
                        "share/ttcensus/dashboards/prometheus/rules/fleet.yml",
                        "share/ttcensus/kubernetes/daemonset.yaml",
                        "share/ttcensus/helm/ttcensus/rules/fleet.yml",
                        "share/ttcensus/helm/ttcensus/dashboards/ttcensus-decode.json",
                        "share/doc/ttcensus/CHANGELOG.md",
                        "share/doc/ttcensus/docs/guides/installing.md"))
                .allSatisfy(file -> assertThat(prefix.resolve(file)).isNotEmptyFile());
        assertThat(Command.of(
                                "bash",
                                "-c",
                                ". \"$0\" && complete -p ttcensus",
                                prefix.resolve("share/bash-completion/completions/ttcensus"))
                        .run()
                        .succeeded()
                        .out())
                .contains("-F");
        assertThat(Files.readAllLines(prefix.resolve(UNIT)))
                .contains(
                        "User=ttcensus",
                        "StateDirectory=ttcensus",
                        "RuntimeDirectoryPreserve=yes",
                        "RemoveIPC=no",
                        "PrivateDevices=no");
    }

    /** Every tool is confined to the root, which borrows the host's targets. */
    private static void assertSystemdAccepts(Path root) throws IOException {
        Path units = Files.createDirectories(root.resolve("usr/lib/systemd/system"));
        Command.of("bash", "-c", "cp /lib/systemd/system/*.target \"$0\"", units)
                .run()
                .succeeded();
        Path tmpfiles = Files.createDirectories(root.resolve("usr/bin")).resolve("systemd-tmpfiles");
        Files.setAttribute(Files.createFile(tmpfiles), "unix:mode", 0755);
        Command.Result verified = Command.of("systemd-analyze", "verify", "--root", root, "ttcensus.service")
                .run()
                .succeeded();
        assertThat(verified.out() + verified.err()).isEmpty();
        Command.of(
                        "systemd-analyze",
                        "security",
                        "--offline=true",
                        "--threshold=25",
                        "--root",
                        root,
                        "ttcensus.service")
                .run()
                .succeeded();

        // fakeroot keeps owners for the length of one command, and lets any user run this.
        Files.createDirectories(root.resolve("etc"));
        String script = "systemd-sysusers --root \"$0\" && systemd-tmpfiles --root \"$0\" --create"
                + " && stat -c '%a %u' \"$0/dev/shm/ttcensus\" && grep ^ttcensus: \"$0/etc/passwd\"";
        assertThat(Command.of("fakeroot", "bash", "-c", script, root)
                        .run()
                        .succeeded()
                        .out())
                .matches("1777 ([1-9]\\d{0,2})\nttcensus:x:\\1:.*\n");
    }
}
