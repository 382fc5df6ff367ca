package io.ttcensus.agent.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.ttcensus.agent.rig.Agents;
import io.ttcensus.agent.rig.Scrape;
import io.ttcensus.testing.Command;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DemoTest {
    @Test
    void theDemoIsASeparateDecodeThatIsServedAndLeavesNothingBehind(@TempDir Path temporary, @TempDir Path real) {
        try (Command.Running demo = Command.java(
                        List.of("-Djava.io.tmpdir=" + temporary),
                        Main.class,
                        "demo",
                        "--listen",
                        "127.0.0.1:0",
                        "--root",
                        real)
                .env("TTCENSUS_DIR", real)
                .start()) {
            String url = Agents.urlOf(demo);
            Scrape scrape = Agents.scrapeUntil(url, each -> each.sum("tokens_total") >= 5);
            List<ProcessHandle> children = demo.process().children().toList();
            demo.signal("TERM");
            Command.Result result = demo.finish().succeeded();

            assertThat(scrape.sum("descriptors_total", "family=eltwise") / 136)
                    .isCloseTo(scrape.value("tokens_total"), within(1.0));
            assertThat(scrape.value("rearms_total", "workload=demo"))
                    .isEqualTo(scrape.value("rearms_total", "function=conv"));
            assertThat(scrape.value("fit_per_tile_seconds", "family=reduce", "window=all"))
                    .isNotZero();
            assertThat(result.out()).isEqualTo(url + "/\n");
            assertThat(result.err()).contains("no card is involved", url + "/metrics");
            assertThat(children).singleElement().matches(child -> !child.isAlive());
            assertThat(temporary).isEmptyDirectory();
            assertThat(real).isEmptyDirectory();
        }
    }
}
