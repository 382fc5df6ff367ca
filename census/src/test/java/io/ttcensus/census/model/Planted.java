package io.ttcensus.census.model;

import java.util.stream.IntStream;

/** A workload with figures that a test chooses. Keys are written "family/function/tiles". */
public final class Planted {
    private final Recorder recorder = new Recorder(Limits.DEFAULT);
    private final Replayed replays = new Replayed();
    private Steps steps = Steps.NONE;
    private long device;
    private long depth = 1;

    public static Key key(String key) {
        String[] parts = key.split("/");
        return new Key(parts[0], parts[1], Long.parseLong(parts[2]));
    }

    public Planted onChip(long chip) {
        device = chip;
        return this;
    }

    public Planted atDepth(long copies) {
        depth = copies;
        return this;
    }

    public Planted clean(String key, int count, double micros) {
        IntStream.range(0, count).forEach(_ -> recorder.record(new DeviceKey(key(key), device, depth), micros * 1e-6));
        return this;
    }

    public Planted replayed(String key, int count, double micros) {
        IntStream.range(0, count).forEach(_ -> replays.add(new DeviceKey(key(key), device, depth), micros * 1e-6, 1));
        return this;
    }

    public Planted tokens(long count) {
        steps = Steps.untimed(count, count);
        return this;
    }

    public Workload workload() {
        return replays.with(recorder, steps);
    }
}
