package io.ttcensus.agent.cli.selftest;

import io.ttcensus.agent.io.JsonIn;
import io.ttcensus.agent.io.JsonOut;

/**
 * One kernel at one width, as the worker saw it.
 *
 * @param insideNanos by {@link System#nanoTime()}, read just inside each bracket
 * @param outsideNanos and just outside it
 * @param digest of every bit of the result
 */
record Trial(
        Kernel kernel,
        long tiles,
        long cycles,
        long flopsEach,
        long insideNanos,
        long outsideNanos,
        boolean right,
        String digest) {
    void write(JsonOut out) {
        out.put("kernel", kernel.name())
                .put("tiles", tiles)
                .put("cycles", cycles)
                .put("flopsEach", flopsEach);
        out.put("insideNanos", insideNanos)
                .put("outsideNanos", outsideNanos)
                .put("right", right)
                .put("digest", digest);
    }

    static Trial read(JsonIn json) {
        return new Trial(
                json.at("kernel").oneOf(Kernel.class),
                json.at("tiles").count(),
                json.at("cycles").count(),
                json.at("flopsEach").count(),
                json.at("insideNanos").count(),
                json.at("outsideNanos").count(),
                json.at("right").isTrue(),
                json.at("digest").text());
    }
}
