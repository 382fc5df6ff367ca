package io.ttcensus.agent.adapters;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.ttcensus.agent.rig.Scrape;
import io.ttcensus.testing.Command;
import io.ttcensus.testing.TestData;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PnTtTest extends WithSdk {
    @BeforeAll
    static void build() {
        Command.of("bash", "-ec", """
                        cc -O3 -ffast-math -Wall -Wextra -Werror -c "$0"/*.c
                        ar rc libruntime.a census.o residency.o
                        adapter=$(pkg-config --libs ttcensus-pn-tt)
                        cc decode.o libruntime.a -o plain
                        cc decode.o libruntime.a $adapter -o from-archive
                        cc decode.o census.o residency.o $adapter -o from-objects
                        cc census_only.o census.o $adapter -o census-only
                        """, TestData.project("agent/src/test/c/pn_tt"))
                .in(sdk)
                .env("PKG_CONFIG_PATH", sdk.resolve("lib/pkgconfig"))
                .run()
                .succeeded();
    }

    private Command program(String name) {
        return Command.of(sdk.resolve(name)).env("TTCENSUS_DIR", segments);
    }

    @ParameterizedTest
    @CsvSource({"from-archive", "from-objects"})
    void theRuntimesCensusReachesMetricsAndItsOutputIsUnchanged(String name) {
        assertThat(program(name).run().succeeded()).isEqualTo(program("plain").run());

        Scrape scrape = scrape();
        assertThat(scrape.sum("descriptors_total", "workload=" + name, "family=eltwise"))
                .isEqualTo(4);
        assertThat(scrape.value("fit_fixed_seconds", "family=eltwise", "window=all"))
                .as("no replay or batch has moved the fit")
                .isCloseTo(60e-6, within(1e-12));
        assertThat(scrape.value("fit_per_tile_seconds", "family=eltwise", "window=all"))
                .isCloseTo(2e-6, within(1e-12));
        assertThat(scrape.value("recovered_seconds_total", "family=eltwise")).isEqualTo(100);
        assertThat(scrape.value("rearms_total", "family=eltwise")).isEqualTo(2);
        assertThat(scrape.value("batched_seconds_total", "depth=3")).isEqualTo(900e-6);
        assertThat(scrape.value("rearms_total", "family=gdn"))
                .as("seen and stated, but counted once")
                .isEqualTo(1);
        assertThat(scrape.value("failed_descriptors_total", "family=render")).isEqualTo(1);
        assertThat(scrape.value("descriptors_total", "family=first"))
                .as("the first arming is no re-arm")
                .isEqualTo(1);
        assertThat(scrape.value("descriptors_total", "family=topk"))
                .as("a re-arm before the bracket is not its own")
                .isEqualTo(1);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {"4 | '' | 3", "4x | topk,eltwise | 3", "4 | eltwise2,wise | 0", "16 | '' | 0"})
    void aPlainSubmitIsABatchExactlyWhereTheRuntimeMakesItOne(String depth, String families, int batches) {
        program("from-archive")
                .env("PN_TT_ONCARD_BATCH", depth)
                .env("PN_TT_ONCARD_BATCH_FAMILY", families)
                .run()
                .succeeded();

        Scrape scrape = scrape();
        assertThat(scrape.sum("batched_brackets_total", "family=eltwise", "depth=4"))
                .isEqualTo(batches);
        assertThat(scrape.sum("descriptors_total", "family=eltwise", "function=add"))
                .isEqualTo(3 - batches);
        assertThat(scrape.value("descriptors_total", "function=split"))
                .as("this path ignores the variable")
                .isEqualTo(1);
    }

    @Test
    void aProgramWithTheCensusCallsAloneLinksAndRecords() {
        program("census-only").env("PN_TT_ONCARD_BATCH", 4).run().succeeded();

        Scrape scrape = scrape();
        assertThat(scrape.value("descriptor_seconds_total")).isEqualTo(738.2e-6);
        assertThat(scrape.value("invalid_samples_total", "reason=no_rearm")).isEqualTo(1);
    }

    @Test
    void aProbeThatCannotWorkChangesNoResult() {
        Command.Result result = program("from-archive")
                .env("TTCENSUS_DIR", Path.of(sdk.toString(), "plain", "segments"))
                .run()
                .succeeded();

        assertThat(result.out()).isEqualTo(program("plain").run().out());
        assertThat(result.err()).hasLineCount(1).startsWith("ttcensus: ");
    }
}
