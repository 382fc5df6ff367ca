package io.ttcensus.agent.dashboards;

import static org.assertj.core.api.Assertions.assertThat;

import io.ttcensus.testing.Command;
import io.ttcensus.testing.TestData;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class RulesTest {
    static List<Path> cases() {
        return Shipped.files("prometheus/tests");
    }

    @ParameterizedTest
    @MethodSource("cases")
    void promtoolPassesTheCases(Path file) {
        assertThat(Command.of("promtool", "test", "rules", file)
                        .run()
                        .succeeded()
                        .out())
                .contains("SUCCESS");
    }

    @Test
    void promtoolAcceptsTheConfigurationAndFindsEveryRuleFile() {
        Command.Result result = Command.of("promtool", "check", "config", Shipped.path("prometheus/prometheus.yml"))
                .run();

        assertThat(result.succeeded().out())
                .contains(Shipped.files("prometheus/rules").size() + " rule files found")
                .doesNotContain("WARNING");
    }

    @Test
    void everyAlertHasACaseThatFiresOneThatDoesNotAndARunbookEntry() {
        String rules = Shipped.readAll("prometheus/rules");
        String cases = Shipped.readAll("prometheus/tests");
        List<String> alerts = Shipped.find("- alert: (\\w+)", rules);

        assertThat(Shipped.find("- name: (\\w+) fires", cases)).hasSameElementsAs(alerts);
        assertThat(Shipped.find("- name: (\\w+) does not fire", cases)).hasSameElementsAs(alerts);
        assertThat(Shipped.find("### (\\w+)", Shipped.read(TestData.project("docs/alerts.md"))))
                .hasSameElementsAs(alerts);
        assertThat(Shipped.find("runbook: docs/alerts.md#(\\w+)", rules))
                .isEqualTo(alerts.stream()
                        .map(alert -> alert.toLowerCase(Locale.ROOT))
                        .toList());
    }
}
