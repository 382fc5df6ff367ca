package io.ttcensus.agent.view.text;

import io.ttcensus.agent.report.OpLine;
import io.ttcensus.agent.report.Report;
import io.ttcensus.census.limits.Cause;
import io.ttcensus.census.model.Tensor;
import io.ttcensus.census.model.text.Units;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A profile's ops in order, written as a series of tables so that few are in memory at a time. */
public final class OpBlocks {
    private static final int LINES_OF_A_TABLE = 1000;
    private static final int INPUTS_SHOWN = 3;

    private final Consumer<List<Block>> out;
    private final int maxRows;
    private final List<OpLine> waiting = new ArrayList<>();
    private long count;

    private OpBlocks(int maxRows, Consumer<List<Block>> out) {
        this.maxRows = maxRows;
        this.out = out;
    }

    public static void write(Report report, OpLine.Pass ops, int maxRows, Consumer<List<Block>> out) {
        OpBlocks blocks = new OpBlocks(maxRows, out);
        ops.forEach(blocks::add);
        blocks.flush();
        Blocks ending = new Blocks(maxRows);
        ending.more(blocks.count - maxRows, "more line");
        report.origin().windowSentence().ifPresent(ending::paragraph);
        ending.paragraph(
                "The gap is how long the chip was idle before the op. DRAM and math are the shares of the two limits that the op uses.");
        report.answers().stream()
                .flatMap(answers -> answers.causes().notes().stream())
                .distinct()
                .forEach(ending::paragraph);
        CensusBlocks.offCard(report, ending);
        out.accept(ending.all());
    }

    private void add(OpLine line) {
        if (count++ < maxRows) {
            waiting.add(line);
        }
        if (waiting.size() == LINES_OF_A_TABLE) {
            flush();
        }
    }

    private void flush() {
        if (waiting.isEmpty()) {
            return;
        }
        out.accept(List.of(new TableOf<>(waiting)
                .figure("#", op -> Long.toString(op.number()))
                .figure("chip", op -> whole(op.device()))
                .text("op", OpBlocks::name)
                .figure("time", op -> op.seconds(), Units::time)
                .figure("gap", op -> op.gapSeconds(), Units::time)
                .figure("DRAM", op -> op.details().dramUse(), Units::percent)
                .figure("math", op -> op.details().mathUse(), Units::percent)
                .figure(
                        "cores",
                        op -> whole(op.details().cores().stream().asLongStream().findFirst()))
                .text("fidelity", op -> op.details().fidelity().orElse(""))
                .text(
                        "cause",
                        op -> op.invalid()
                                .map(why -> "invalid: " + why)
                                .or(() -> op.details().cause().map(Cause::label))
                                .orElse(""))
                .text("trace/run", op -> op.run().isEmpty() ? "" : whole(op.trace()) + "/" + whole(op.run()))
                .text("tensors", op -> tensors(op.details()))
                .build()));
        waiting.clear();
    }

    private static String name(OpLine op) {
        return switch (op.kind()) {
            case OP -> op.name() + op.function().map(function -> " " + function).orElse("");
            case SIGNPOST -> "signpost: " + op.name();
            case HOST_OP -> "host: " + op.name();
        };
    }

    private static String tensors(OpLine.Details op) {
        int more = op.inputs().size() - INPUTS_SHOWN;
        return list(op.inputs().stream().limit(INPUTS_SHOWN))
                + (more > 0 ? " and " + more + " more" : "")
                + (op.outputs().isEmpty() ? "" : " → " + list(op.outputs().stream()));
    }

    private static String list(Stream<Tensor> tensors) {
        return tensors.map(tensor -> tensor.label() + " " + tensor.place()).collect(Collectors.joining(", "));
    }

    private static String whole(OptionalLong value) {
        return value.isEmpty() ? "" : Long.toString(value.getAsLong());
    }
}
