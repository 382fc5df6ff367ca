package io.ttcensus.agent;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noMethods;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.base.DescribedPredicate;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.domain.JavaModifier;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
    private static final JavaClasses SOURCE = new ClassFileImporter()
            .withImportOption(location -> !location.contains("test-classes") && !location.contains("-tests.jar"))
            .importPackages("io.ttcensus");

    private static DescribedPredicate<JavaClass> in(String module) {
        return DescribedPredicate.describe(
                "in " + module,
                type -> type.getPackageName().startsWith("io.ttcensus")
                        && type.getBaseComponentType()
                                .getSource()
                                .filter(source -> source.getUri().toString().contains("/" + module + "/target/"))
                                .isPresent());
    }

    private static DescribedPredicate<JavaClass> jdk() {
        return JavaClass.Predicates.resideInAnyPackage("java..", "org.jspecify..", "");
    }

    @Test
    void theCensusNeedsOnlyTheJdkAndDoesNoInputOrOutput() {
        classes()
                .that(in("census"))
                .should()
                .onlyDependOnClassesThat(in("census").or(jdk()))
                .check(SOURCE);
        noClasses()
                .that(in("census"))
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage("java.io..", "java.nio.file..", "java.nio.channels..", "java.net..")
                .check(SOURCE);
    }

    @Test
    void theBindingsNeedOnlyTheCensus() {
        classes()
                .that(in("native-bindings"))
                .should()
                .onlyDependOnClassesThat(in("native-bindings").or(in("census")).or(jdk()))
                .check(SOURCE);
    }

    @Test
    void foreignMemoryAndErrnoStayInTheBindingsAndNothingUsesJni() {
        noClasses()
                .that(DescribedPredicate.not(in("native-bindings")))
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
    void theJavaProbeStandsAlone() {
        classes()
                .that()
                .resideInAPackage("io.ttcensus.probe")
                .should()
                .onlyDependOnClassesThat(jdk().or(JavaClass.Predicates.resideInAPackage("io.ttcensus.probe")))
                .check(SOURCE);
    }

    @Test
    void packagesFormNoCycle() {
        slices().matching("io.ttcensus.*.(*)..").should().beFreeOfCycles().check(SOURCE);
    }
}
