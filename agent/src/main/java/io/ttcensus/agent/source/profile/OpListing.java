package io.ttcensus.agent.source.profile;

import io.ttcensus.agent.io.BadInputException;
import io.ttcensus.agent.report.OpLine;
import io.ttcensus.agent.report.Report;
import io.ttcensus.census.answers.Answers;
import io.ttcensus.census.limits.VariantAnswer;
import io.ttcensus.census.model.Key;
import io.ttcensus.census.model.Limits;
import io.ttcensus.census.model.Loss;
import io.ttcensus.census.model.text.Names;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalLong;
import java.util.function.Consumer;

/** A second pass over a profile, which lists each line with what the report says about its op's variant. */
public final class OpListing {
    private record Identity(String workload, Key key, String spec) {}

    private final Profile profile;
    private final Map<Identity, VariantAnswer> variants = new HashMap<>();
    private long number;

    private OpListing(Profile profile, Report report) {
        this.profile = profile;
        for (Answers answers : report.answers()) {
            answers.causes()
                    .variants()
                    .forEach(variant -> variants.put(
                            new Identity(answers.workload().name(), variant.key(), variant.text()), variant));
        }
    }

    /** {@code profile} is the result of the first pass, and {@code report} was made from it. */
    public static void read(Profile profile, Report report, Consumer<OpLine> out) {
        OpListing listing = new OpListing(profile, report);
        try {
            profile.forEachLine(line -> out.accept(listing.next(line)));
        } catch (IOException e) {
            throw BadInputException.cannot(
                    "read " + profile.files.path() + " again", e, "leave it in place until its ops are listed");
        }
    }

    private OpLine next(Line line) {
        number++;
        return switch (line) {
            case Line.Signpost signpost ->
                OpLine.onHost(number, OpLine.Kind.SIGNPOST, cut(signpost.name()), OptionalDouble.empty());
            case Line.HostOp op -> OpLine.onHost(number, OpLine.Kind.HOST_OP, cut(op.name()), op.seconds());
            case Op op -> of(op);
        };
    }

    private OpLine of(Op op) {
        Key key = profile.options.limits().cut(op.deviceKey().key());
        boolean valid = op.fault().isEmpty();
        Optional<VariantAnswer> variant = profile.specOf(op)
                .filter(_ -> valid)
                .map(spec -> variants.get(new Identity(profile.workloadOf(op), key, spec)));
        return new OpLine(
                number,
                OpLine.Kind.OP,
                key.family(),
                Optional.of(key.function()).filter(function -> !function.equals(Names.NONE)),
                valid ? OptionalLong.of(op.deviceKey().device()) : OptionalLong.empty(),
                op.run().stream().mapToLong(Op.Run::trace).findFirst(),
                op.run().stream().mapToLong(Op.Run::number).findFirst(),
                valid ? OptionalDouble.of(op.seconds()) : OptionalDouble.empty(),
                valid ? op.gapSeconds() : OptionalDouble.empty(),
                op.fault().map(Loss::label),
                OpLine.Details.of(op.spec(), variant, op.seconds()));
    }

    private static String cut(String name) {
        return Names.cut(name, Limits.MAX_NAME_BYTES);
    }
}
