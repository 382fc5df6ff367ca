package io.ttcensus.agent.rig;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import java.util.function.Predicate;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Follows scrapes as Prometheus would, across restarts too, and fails when a counter falls or goes missing. */
public final class Counters {
    private static final Pattern COUNTER = Pattern.compile(
            "^(ttcensus_\\w+_(?:total|bucket|count|sum)(?:\\{.*\\})?) (\\S+)$", Pattern.MULTILINE | Pattern.UNIX_LINES);

    private Map<String, Double> last = Map.of();

    /** Every counter's value, by its name and labels. */
    public static Map<String, Double> in(Scrape scrape) {
        return COUNTER.matcher(scrape.text())
                .results()
                .collect(Collectors.toMap(line -> line.group(1), Counters::value));
    }

    private static double value(MatchResult line) {
        return Double.parseDouble(line.group(2));
    }

    public synchronized Scrape follow(Scrape scrape) {
        Map<String, Double> now = in(scrape);
        last.forEach((series, before) -> assertThat(now.get(series)).as(series).isGreaterThanOrEqualTo(before));
        last = now;
        return scrape;
    }

    public Scrape scrapeUntil(String url, Predicate<Scrape> test) {
        return Agents.scrapeUntil(url, scrape -> test.test(follow(scrape)));
    }

    /** Waits for at least this many clean descriptors, and fails on more. */
    public Scrape awaitDescriptors(String url, long expected) {
        Scrape scrape = scrapeUntil(url, each -> each.sum("descriptors_total") >= expected);
        assertThat(scrape.sum("descriptors_total")).isEqualTo((double) expected);
        return scrape;
    }
}
