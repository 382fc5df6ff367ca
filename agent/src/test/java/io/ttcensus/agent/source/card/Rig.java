package io.ttcensus.agent.source.card;

import io.ttcensus.agent.export.CardSeries;
import io.ttcensus.agent.export.Series;
import io.ttcensus.bindings.driver.NodeInfo;
import io.ttcensus.testing.CapturedTree;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Collectors;

/** A watcher on a captured tree, with a clock that the test moves and a record of what it opened and logged. */
final class Rig implements AutoCloseable {
    static final String BLACKHOLE = "0000:01:00.0";
    static final String WORMHOLE = "0001:41:00.0";

    final CapturedTree tree;
    final CardWatcher watcher;
    final List<String> warnings = new CopyOnWriteArrayList<>();
    final List<Integer> opened = new CopyOnWriteArrayList<>();
    volatile Optional<IOException> openFailure = Optional.empty();
    volatile Optional<String> nodeAddress = Optional.empty();

    private final AtomicLong nanos = new AtomicLong(-5_000_000_000L);

    Rig(String capture, Path root) {
        this(capture, root, false, Duration.ofSeconds(60));
    }

    Rig(String capture, Path root, boolean sensorsOnOldDrivers, Duration deadline) {
        this(CapturedTree.of(capture, root), sensorsOnOldDrivers, deadline);
    }

    Rig(CapturedTree tree, boolean sensorsOnOldDrivers, Duration deadline) {
        this.tree = tree;
        watcher = new CardWatcher(
                new Host(tree.root(), this::describe, nanos::get, warnings::add),
                sensorsOnOldDrivers,
                deadline,
                new CardJoin(1));
    }

    private NodeInfo describe(Path node) throws IOException {
        int card = Integer.parseInt(node.getFileName().toString());
        opened.add(card);
        if (openFailure.isPresent()) {
            throw openFailure.get();
        }
        String address =
                tree.card(card).resolve("device").toRealPath().getFileName().toString();
        return new NodeInfo("1e52:b140", "1e52:0040", nodeAddress.orElse(address), 2, Optional.of("2.10.1"));
    }

    void pass(int seconds) {
        nanos.addAndGet(Duration.ofSeconds(seconds).toNanos());
    }

    /** Lets a second pass and polls. */
    Map<String, Double> poll() {
        pass(1);
        watcher.poll();
        return scrape();
    }

    /** Polls once a second while the firmware runs. */
    Map<String, Double> run(int seconds) {
        for (int i = 0; i < seconds; i++) {
            tree.beat();
            poll();
        }
        return scrape();
    }

    /** Values by keys such as {@code card_clock_hertz[0, ai]}. Fails on a repeated series. */
    Map<String, Double> scrape() {
        return scrape(watcher);
    }

    static Map<String, Double> scrape(CardWatcher watcher) {
        return series(watcher).stream()
                .collect(Collectors.toMap(
                        series -> series.metric().name().replace("ttcensus_", "") + series.labelValues(),
                        Series::value));
    }

    private static List<Series> series(CardWatcher watcher) {
        return watcher.state().map(CardSeries::of).orElse(List.of());
    }

    /** The names of the metrics that one card has, without {@code ttcensus_card_}. */
    List<String> metricsOf(int card) {
        return series(watcher).stream()
                .filter(series -> series.metric().labels().contains("card")
                        && series.labelValues().getFirst().equals(Integer.toString(card)))
                .map(series -> series.metric().name().replace("ttcensus_card_", ""))
                .distinct()
                .toList();
    }

    void sensor(int card, String file, Object value) {
        tree.write((file.startsWith("tt_") ? tree.card(card) : tree.hwmon(card)).resolve(file), value);
    }

    void holders(int card, String pids) throws IOException {
        Files.writeString(tree.root().resolve("proc/driver/tenstorrent/" + card + "/pids"), pids);
    }

    /** Moves a file or folder out of the watcher's sight, to the path returned. */
    Path remove(Path path) throws IOException {
        return Files.move(
                path, Files.createTempDirectory(tree.root(), "removed").resolve("it"));
    }

    @Override
    public void close() {
        watcher.close();
    }
}
