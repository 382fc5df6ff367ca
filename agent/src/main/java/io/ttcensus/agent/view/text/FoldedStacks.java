package io.ttcensus.agent.view.text;

import io.ttcensus.agent.report.Report;
import io.ttcensus.census.model.Row;
import io.ttcensus.census.model.Workload;
import io.ttcensus.census.model.text.Names;
import io.ttcensus.census.model.time.Elapsed;
import java.math.RoundingMode;

/** The "folded stacks" input of a flame graph: workload, family, function and width, weighted by nanoseconds. */
public final class FoldedStacks {
    private final StringBuilder out = new StringBuilder();

    private FoldedStacks() {}

    public static String of(Report report) {
        FoldedStacks stacks = new FoldedStacks();
        // The format has no comments, and a stack without weight is not drawn.
        report.origin().windowSentence().ifPresent(text -> stacks.out.append("[%s] 0\n".formatted(frame(text))));
        for (Workload workload : report.census().workloads()) {
            for (Row row : workload.rows()) {
                String stack = String.join(
                        ";",
                        frame(workload.name()),
                        frame(row.key().family()),
                        frame(row.key().function()),
                        (row.key().hasTiles() ? row.key().tiles() : "unknown") + " tiles");
                stacks.add(stack, row.total().steadyTime());
                stacks.add(stack + ";[warm-up]", row.total().warmUpTime());
                stacks.add(stack + ";[failed]", row.total().failedTime());
                stacks.add(stack + ";[recovery]", row.total().recoveredTime());
                row.batches()
                        .keySet()
                        .forEach(depth -> stacks.add(
                                stack + ";[batches of " + depth + "]",
                                row.atDepth(depth).time()));
            }
            stacks.add(
                    frame(workload.name()) + ";[outside descriptors]",
                    workload.steps().outsideTime());
            stacks.add(frame(workload.name()) + ";[dropped]", workload.losses().droppedTime());
        }
        return stacks.out.toString();
    }

    private void add(String stack, Elapsed time) {
        if (!time.isZero()) {
            out.append(stack)
                    .append(' ')
                    .append(time.exactSeconds().movePointRight(9).setScale(0, RoundingMode.HALF_EVEN))
                    .append('\n');
        }
    }

    private static String frame(String name) {
        return Names.printable(name).replace(';', ':');
    }
}
