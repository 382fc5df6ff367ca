package io.ttcensus.agent.view.text;

import static io.ttcensus.agent.view.text.Csv.number;
import static io.ttcensus.agent.view.text.Csv.text;

import io.ttcensus.agent.report.OpLine;
import io.ttcensus.agent.view.text.Csv.Field;
import io.ttcensus.census.limits.Cause;
import io.ttcensus.census.model.Tensor;
import java.io.Writer;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A profile's ops in order, one to a line. */
public final class OpsCsv {
    private static final List<Field<OpLine>> FIELDS = List.of(
            new Field<>("number", op -> number(op.number())),
            new Field<>("kind", op -> op.kind().label()),
            new Field<>("name", op -> text(op.name())),
            new Field<>("function", op -> text(op.function().orElse(""))),
            figure("device", op -> op.device().stream().boxed()),
            figure("trace", op -> op.trace().stream().boxed()),
            figure("run", op -> op.run().stream().boxed()),
            figure("seconds", op -> op.seconds().stream().boxed()),
            figure("gap_seconds", op -> op.gapSeconds().stream().boxed()),
            new Field<>("invalid", op -> op.invalid().orElse("")),
            new Field<>("description", op -> op.details().description().orElse("")),
            new Field<>("inputs", op -> tensors(op.details().inputs())),
            new Field<>("outputs", op -> tensors(op.details().outputs())),
            figure("cores", op -> op.details().cores().stream().boxed()),
            new Field<>("fidelity", op -> op.details().fidelity().orElse("")),
            figure("dram_use", op -> op.details().dramUse().stream().boxed()),
            figure("math_use", op -> op.details().mathUse().stream().boxed()),
            new Field<>("cause", op -> op.details().cause().map(Cause::label).orElse("")));

    private OpsCsv() {}

    public static void write(OpLine.Pass ops, Writer out) {
        ops.forEach(Csv.start(FIELDS, out));
    }

    private static Field<OpLine> figure(String name, Function<OpLine, Stream<? extends Number>> value) {
        return new Field<>(name, op -> number(value.apply(op).findFirst()));
    }

    /** A tensor's fields hold only letters, digits and underscores, so they need no escaping. */
    private static String tensors(List<Tensor> tensors) {
        return tensors.stream().map(Tensor::toString).collect(Collectors.joining(" "));
    }
}
