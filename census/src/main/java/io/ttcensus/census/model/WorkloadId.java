package io.ttcensus.census.model;

import io.ttcensus.census.model.text.Labelled;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Which workload samples count under. Users see it as one name, such as {@code llama-prefill@kernel}. {@link #parse}
 * takes that name apart and {@link #name()} puts it together, and no other code looks inside it.
 *
 * @param base the name that a decode shares with its prefill and its other ops
 * @param qualifier what tells it from another workload of the same name, such as "@kernel". It is usually empty.
 */
public record WorkloadId(String base, Role role, Clock clock, String qualifier) {
    private static final String EARLIER = "@earlier";

    /** The repetition is bounded so that a very long name cannot overflow the stack. */
    private static final Pattern ENDING =
            Pattern.compile("(-prefill|-other)?((?:@(?:host|kernel|realtime|earlier|uid\\d{1,10})){0,8})\\z");

    /** What a workload holds, in the order that reports show them. */
    public enum Role implements Labelled {
        DECODE(""),
        PREFILL("-prefill"),
        /** The ops that are in neither, such as those of loading the model. */
        OTHER("-other");

        private final String suffix;

        Role(String suffix) {
            this.suffix = suffix;
        }

        private static Role withSuffix(String suffix) {
            return suffix.equals(PREFILL.suffix) ? PREFILL : OTHER;
        }
    }

    public static WorkloadId parse(String name, Clock clock) {
        Matcher ending = ENDING.matcher(name);
        int start = ending.find() ? ending.start() : name.length();
        Role role = ending.group(1) == null ? Role.DECODE : Role.withSuffix(ending.group(1));
        return new WorkloadId(name.substring(0, start), role, clock, ending.group(2));
    }

    public String name() {
        return base.concat(role.suffix).concat(qualifier);
    }

    /** The workload for the ops that ran outside this one's steps. */
    public WorkloadId ofOtherOps() {
        return parse(name() + Role.OTHER.suffix, clock);
    }

    /** For when a workload on another clock already has the name. */
    public WorkloadId qualifiedByClock() {
        return parse(name() + "@" + clock.label(), clock);
    }

    /** For when another user's process is running under the name. */
    public WorkloadId qualifiedByUser(long uid) {
        return parse(name() + "@uid" + uid, clock);
    }

    /** The name of the decode that this belongs to. A user who has it also has its prefill and its other ops. */
    public String sharedName() {
        return base.concat(qualifier);
    }

    /** For the totals of an ended workload whose name is in use again. */
    public WorkloadId qualifiedAsEarlier() {
        return parse(name() + EARLIER, clock);
    }
}
