package io.ttcensus.testing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.fail;
import static org.junit.jupiter.api.Assumptions.abort;

import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Disabled;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.platform.engine.discovery.DiscoverySelectors;
import org.junit.platform.launcher.core.LauncherConfig;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;

/** Runs tests that skip, and then {@code scripts/skips}. Surefire does not run the nested classes by itself. */
class SkipsTest {
    @TempDir
    Path folder;

    static class NoProfile {
        @Test
        void one() {
            assertThat(TestData.realProfile("no-such-profile.csv")).exists();
        }
    }

    static class NoPrivilege {
        @BeforeAll
        static void mount() {
            abort("this user may not mount a tmpfs");
        }

        @Test
        void one() {
            fail();
        }

        @Test
        void two() {
            fail();
        }
    }

    static class NoData {
        @Test
        void one() {
            abort("healthy.txt is absent");
        }

        @Test
        @Disabled("switched off")
        void two() {
            fail();
        }
    }

    @Test
    void realProfilesAndPrivilegesAreCountedApartAndPassInCi() {
        assertThat(skips(true, NoProfile.class, NoPrivilege.class).succeeded().out())
                .containsPattern("real profiles.*: 1\n +1 NoProfile\n")
                .contains("kernel feature: 2\n", "2 NoPrivilege: this user may not mount a tmpfs", "reason: 0\n");
    }

    @Test
    void anyOtherSkipIsNamedAndFailsOnlyInCi() {
        assertThat(skips(false, NoData.class).succeeded().out())
                .contains("another reason: 2\n", "NoData: healthy.txt is absent", "NoData: switched off");
        assertThat(skips(true, NoData.class).status()).isEqualTo(1);
    }

    @Test
    void aMissingListDoesNotPassForNoSkips() {
        Command.Result result = Command.of(TestData.project("scripts/skips"), folder.resolve("none.tsv"))
                .run();

        assertThat(result.status()).isEqualTo(2);
        assertThat(result.err()).contains("no list of skipped tests");
    }

    private Command.Result skips(boolean inCi, Class<?>... tests) {
        Path list = folder.resolve("skipped.tsv");
        LauncherConfig apartFromThisRun = LauncherConfig.builder()
                .enableTestExecutionListenerAutoRegistration(false)
                .build();
        LauncherFactory.create(apartFromThisRun)
                .execute(
                        LauncherDiscoveryRequestBuilder.request()
                                .selectors(Stream.of(tests)
                                        .map(DiscoverySelectors::selectClass)
                                        .toList())
                                .build(),
                        new SkipLog(list));
        return Command.of(TestData.project("scripts/skips"), list)
                .env("CI", inCi)
                .run();
    }
}
