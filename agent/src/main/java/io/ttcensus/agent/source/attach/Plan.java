package io.ttcensus.agent.source.attach;

import io.ttcensus.agent.io.BadInputException;
import io.ttcensus.agent.source.attach.Symbols.Location;
import io.ttcensus.bindings.uprobe.Site;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Where a spec's probes go in one program. Each site has the role of the same index. */
record Plan(List<Site> sites, List<Role> roles, List<String> warnings) {
    static Plan of(Spec spec, Program program) {
        Predicate<String> names = Stream.concat(
                        Stream.concat(spec.tokens().stream(), spec.untimedWaits().stream()),
                        spec.families().stream()
                                .flatMap(family -> Stream.concat(Stream.of(family.submit()), family.rearms().stream())))
                .map(Spec.Symbol::matcher)
                .reduce(_ -> false, Predicate::or);
        Symbols symbols =
                new Symbols(program, name -> names.test(name) || isCloneOf(names, name) || Hazards.isHazard(name));
        Plan plan = new Plan(new ArrayList<>(), new ArrayList<>(), new ArrayList<>());
        Map<Location, Spec.Symbol> submits = new HashMap<>();
        Map<Location, Set<Integer>> rearms = new LinkedHashMap<>();
        for (int index = 0; index < spec.families().size(); index++) {
            Spec.Family family = spec.families().get(index);
            for (Location at : symbols.locate(family.submit())) {
                requireFree(submits.put(at, family.submit()) == null, family.submit());
                Role.Submit submit = Role.Submit.of(index, family);
                plan.add(Site.entry(at.binary().path(), at.offset(), submit.numbers(), submit.texts()), submit);
                plan.add(Site.exit(at.binary().path(), at.offset()), new Role.Return(index, family.success()));
            }
            for (Spec.Symbol rearm : family.rearms()) {
                for (Location at : symbols.locate(rearm)) {
                    rearms.computeIfAbsent(at, _ -> new HashSet<>()).add(index);
                }
            }
        }
        rearms.forEach((at, families) -> {
            if (submits.containsKey(at)) {
                requireFree(false, submits.get(at));
            }
            plan.mark(at, new Role.Rearm(families));
        });
        plan.markAll(symbols, spec.tokens(), new Role.Token(spec.tokenAfterWait()));
        plan.markAll(symbols, spec.untimedWaits(), new Role.UntimedWait());
        Hazards.checkCode(
                symbols,
                submits.keySet().stream().map(Location::binary).collect(Collectors.toSet()),
                spec.returnsNormally() || submits.isEmpty());
        symbols.files().values().stream()
                .flatMap(elf -> elf.functions().stream().map(Elf.Function::name))
                .filter(name -> isCloneOf(names, name) && !names.test(name))
                .distinct()
                .forEach(name -> plan.warnings.add("the compiler made a copy, " + name
                        + ", and calls of that are not seen: build the function with __attribute__((noipa))"));
        return plan;
    }

    private static boolean isCloneOf(Predicate<String> names, String name) {
        int dot = name.indexOf('.');
        return dot > 0 && names.test(name.substring(0, dot)) && name.matches(".*\\.(constprop|isra|part)\\.\\d+");
    }

    private static void requireFree(boolean free, Spec.Symbol submit) {
        if (!free) {
            throw new BadInputException(submit.place() + ": " + submit.name() + " is also another submit or re-arm"
                    + " function of the spec, so its calls cannot be told apart: name each function once");
        }
    }

    private void add(Site site, Role role) {
        sites.add(site);
        roles.add(role);
    }

    private void markAll(Symbols symbols, List<Spec.Symbol> functions, Role role) {
        functions.stream()
                .flatMap(function -> symbols.locate(function).stream())
                .distinct()
                .forEach(at -> mark(at, role));
    }

    /** Probes only the entry, which leaves the function's return address unchanged. */
    private void mark(Location at, Role role) {
        add(Site.entry(at.binary().path(), at.offset(), List.of(), List.of()), role);
    }
}
