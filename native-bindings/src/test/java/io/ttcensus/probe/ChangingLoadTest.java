package io.ttcensus.probe;

import static org.assertj.core.api.Assertions.assertThat;

import io.ttcensus.testing.Script;
import io.ttcensus.testing.SegmentFolders;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.IntPredicate;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** A seeded simulation of a server whose batch and contexts change, and which is often empty. Steps have 4% of noise. */
class ChangingLoadTest {
    private static final int STEPS = 30_000;

    @TempDir
    Path folder;

    /** What a step costs, in milliseconds. */
    enum Model {
        BY_USERS_AND_CONTEXT,
        PADDED,
        PADDED_TO_A_POWER_OF_TWO,
        BY_CONTEXT_ALONE;

        double millis(int users, double context) {
            return switch (this) {
                case BY_USERS_AND_CONTEXT -> 16 + 0.25 * users + users * context / 1000;
                case PADDED -> 24;
                case PADDED_TO_A_POWER_OF_TWO -> 15 + 4 * Integer.highestOneBit(2 * users - 1);
                case BY_CONTEXT_ALONE -> 20 + context / 200;
            };
        }
    }

    private static final class User {
        int position;
        int left;
    }

    private record Outcome(long planted, long flagged) {}

    private Outcome simulate(Model model, IntPredicate stalls) throws Exception {
        Random chance = new Random(23);
        List<User> users = new ArrayList<>();
        StringBuilder lines = new StringBuilder();
        long planted = 0;
        for (int step = 0; step < STEPS; step++) {
            double arrivals = new double[] {0.002, 0.02, 0.15, 0.05}[step / 2500 % 4];
            int crowd = chance.nextInt(3000) == 0 ? 20 : 0;
            while (users.isEmpty() || (users.size() < 32 && (crowd-- > 0 || chance.nextDouble() < arrivals))) {
                User user = new User();
                user.position = (int) Math.exp(chance.nextDouble(Math.log(30), Math.log(32_000)));
                user.left = chance.nextInt(10, 400);
                users.add(user);
            }
            double context =
                    users.stream().mapToInt(user -> user.position).average().orElseThrow();
            boolean isStalled = step >= 8 && stalls.test(step);
            planted += isStalled ? 1 : 0;
            double millis =
                    model.millis(users.size(), context) * (isStalled ? 2 : 1) * (1 + 0.04 * chance.nextGaussian());
            lines.append("late-step %d %s %s 0\n".formatted(users.size(), millis / 1e3, context));
            users.forEach(user -> user.position++);
            users.removeIf(user -> --user.left == 0);
        }
        return new Outcome(planted, slowSteps(lines.toString()));
    }

    private long slowSteps(String lines, String... variables) throws Exception {
        Path segments = Files.createTempDirectory(folder, "run");
        Script.PLAIN.run(segments, lines, variables);
        return SegmentFolders.read(segments).workloads().getFirst().log().slowCount();
    }

    @ParameterizedTest
    @EnumSource(Model.class)
    @Tag("long")
    void stallsOfTwiceTheUsualStepAreFoundAndHealthyStepsAreNot(Model model) throws Exception {
        Random chance = new Random(7);
        long falseAlarms = simulate(model, _ -> false).flagged;

        assertThat(falseAlarms).isLessThan(STEPS / 10_000);
        for (IntPredicate stalls :
                List.<IntPredicate>of(_ -> chance.nextInt(50) == 0, step -> step % 3 == 0, step -> step % 500 >= 480)) {
            Outcome outcome = simulate(model, stalls);
            assertThat((double) outcome.flagged)
                    .isBetween(0.99 * (double) outcome.planted, outcome.planted + STEPS / 1e4);
        }
    }

    @Test
    void aStallIsFoundWhereNoLoadEverComesTwice() throws Exception {
        StringBuilder lines = new StringBuilder();
        for (int step = 1; step <= 12; step++) {
            lines.append("late-step %d %s 500 0\n".formatted(17 - step, step == 11 ? 0.05 : 0.025));
        }

        assertThat(slowSteps(lines.toString())).isEqualTo(1);
    }

    @Test
    void paddedPromptsOfAnyLengthAreNotSlowThoughTheirCostGrowsFasterThanTheyDo() throws Exception {
        Random chance = new Random(5);
        StringBuilder lines = new StringBuilder();
        for (int prompt = 0; prompt < 10_000; prompt++) {
            int tokens = (int) Math.exp(chance.nextDouble(Math.log(20), Math.log(prompt < 100 ? 500 : 64_000)));
            double padded = Math.max(128, Integer.highestOneBit(tokens - 1) * 2);
            lines.append("record-step %d %s\n".formatted(tokens, 0.02 + padded * 2e-4 + padded * padded * 1e-8));
        }

        assertThat(slowSteps(lines.toString(), "TTCENSUS_WORKLOAD=w-prefill")).isZero();
    }
}
