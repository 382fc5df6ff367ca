package io.ttcensus.agent.report;

import java.util.AbstractList;
import java.util.List;
import java.util.function.Function;

/** Lists whose items are made when they are asked for, so that a large report is never in memory whole. */
final class Lazily {
    private Lazily() {}

    static <A, B> List<B> map(List<A> items, Function<A, B> make) {
        return new AbstractList<>() {
            @Override
            public B get(int index) {
                return make.apply(items.get(index));
            }

            @Override
            public int size() {
                return items.size();
            }
        };
    }
}
