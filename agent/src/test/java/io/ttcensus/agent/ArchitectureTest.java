package io.ttcensus.agent;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noMethods;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.domain.JavaModifier;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
    private static final String ROOT = "io.ttcensus.";
    private static final JavaClasses SOURCE = new ClassFileImporter()
            .withImportOption(location -> !location.contains("test-classes") && !location.contains("-tests.jar"))
            .importPackages("io.ttcensus");

    /** Each package, with those below it, and the others that it may use. Only cli, which starts things, may use all. */
    private static final Map<String, List<String>> MAY_USE = Map.ofEntries(
            Map.entry("census.model", List.of()),
            Map.entry("census.fit", List.of("census.model")),
            Map.entry("census.limits", List.of("census.model")),
            Map.entry("census.steps", List.of("census.model", "census.fit", "census.limits")),
            Map.entry("census.advice", List.of("census.model", "census.fit", "census.limits", "census.steps")),
            Map.entry(
                    "census.answers",
                    List.of("census.model", "census.fit", "census.limits", "census.steps", "census.advice")),
            Map.entry("census.compare", List.of("census")),
            Map.entry("probe", List.of()),
            Map.entry("bindings", List.of("census.model", "census.steps")),
            Map.entry("agent.io", List.of("census.model", "bindings.posix")),
            Map.entry("agent.report", List.of("census", "bindings.posix", "agent.io")),
            Map.entry("agent.source", List.of("census", "bindings", "probe", "agent.io", "agent.report")),
            Map.entry("agent.export", List.of("census", "bindings.segment", "agent.io", "agent.source")),
            Map.entry("agent.view", List.of("census", "bindings.posix", "agent.io", "agent.report")),
            Map.entry("agent.http", List.of("agent.io")),
            Map.entry(
                    "agent.daemon",
                    List.of(
                            "census",
                            "bindings",
                            "agent.io",
                            "agent.report",
                            "agent.source",
                            "agent.export",
                            "agent.view",
                            "agent.http")),
            Map.entry("agent.cli", List.of("census", "bindings", "probe", "agent")));

    private static String[] packages(Stream<String> names) {
        return names.map(name -> ROOT + name + "..").toArray(String[]::new);
    }

    @Test
    void everyClassIsInAKnownPackageAndUsesOnlyWhatThatMay() {
        classes()
                .should()
                .resideInAnyPackage(packages(MAY_USE.keySet().stream()))
                .check(SOURCE);
        MAY_USE.forEach((name, others) -> classes()
                .that()
                .resideInAPackage(ROOT + name + "..")
                .should()
                .onlyDependOnClassesThat(JavaClass.Predicates.resideOutsideOfPackage(ROOT + ".")
                        .or(JavaClass.Predicates.resideInAnyPackage(
                                packages(Stream.concat(Stream.of(name), others.stream())))))
                .check(SOURCE));
    }

    @Test
    void onlyTheAgentUsesLibraries() {
        classes()
                .that()
                .resideOutsideOfPackage(ROOT + "agent..")
                .should()
                .onlyDependOnClassesThat()
                .resideInAnyPackage(ROOT + ".", "java..", "org.jspecify..", "")
                .check(SOURCE);
    }

    @Test
    void theCensusDoesNoInputOrOutput() {
        noClasses()
                .that()
                .resideInAPackage(ROOT + "census..")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage("java.io..", "java.nio.file..", "java.nio.channels..", "java.net..")
                .check(SOURCE);
    }

    @Test
    void foreignMemoryAndErrnoStayInTheBindingsAndNothingUsesJni() {
        noClasses()
                .that()
                .resideOutsideOfPackages(packages(Stream.of("bindings", "probe")))
                .should()
                .dependOnClassesThat()
                .resideInAPackage("java.lang.foreign..")
                .orShould()
                .dependOnClassesThat()
                .haveSimpleName("ErrnoException")
                .check(SOURCE);
        noMethods().should().haveModifier(JavaModifier.NATIVE).check(SOURCE);
    }

    @Test
    void packagesFormNoCycle() {
        slices().matching("io.ttcensus.(**)").should().beFreeOfCycles().check(SOURCE);
    }
}
