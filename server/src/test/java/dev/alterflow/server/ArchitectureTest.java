package dev.alterflow.server;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.Architectures.layeredArchitecture;

import com.tngtech.archunit.ArchConfiguration;
import com.tngtech.archunit.base.DescribedPredicate;
import com.tngtech.archunit.core.domain.JavaAccess;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("unit")
class ArchitectureTest {
  private static final String API = "dev.alterflow.api..";
  private static final String WORKFLOWS = "dev.alterflow.workflows..";

  /** What gives another result when a workflow is replayed. Temporal has its own for each. */
  private static final Pattern NOT_REPLAYABLE =
      Pattern.compile(
          "java\\.time\\..*\\.now|java\\.time\\.(Clock|InstantSource)\\..*"
              + "|java\\.util\\.(Date|Calendar|Timer|Random|SplittableRandom)\\..*"
              + "|java\\.lang\\.(System|Runtime|Thread|ThreadLocal|ProcessBuilder)\\..*"
              + "|.*\\.(random|randomUUID|shuffle|parallel|parallelStream|wait)");

  private static final JavaClasses CODE = importCode();

  private static JavaClasses importCode() {
    // The rules look only at names, and reading every library's classes takes many seconds.
    ArchConfiguration.get().setResolveMissingDependenciesFromClassPath(false);
    return new ClassFileImporter()
        .withImportOption(ImportOption.Predefined.DO_NOT_INCLUDE_TESTS)
        .withImportOption(place -> !place.contains("-tests.jar"))
        .importPackages("dev.alterflow");
  }

  @Test
  void modulesDependOnlyDownwards() {
    layeredArchitecture()
        .consideringOnlyDependenciesInLayers()
        .layer("api")
        .definedBy(API)
        .layer("workflows")
        .definedBy(WORKFLOWS)
        .layer("activities")
        .definedBy("dev.alterflow.activities..")
        .layer("server")
        .definedBy("dev.alterflow.server..")
        .whereLayer("server")
        .mayNotBeAccessedByAnyLayer()
        .whereLayer("activities")
        .mayOnlyBeAccessedByLayers("server")
        .whereLayer("workflows")
        .mayOnlyBeAccessedByLayers("activities", "server")
        .check(CODE);
  }

  @Test
  void apiNeedsOnlyJackson() {
    classes()
        .that()
        .resideInAPackage(API)
        .should()
        .onlyDependOnClassesThat()
        .resideInAnyPackage(
            API, "java..", "javax.net..", "com.fasterxml.jackson..", "org.jspecify..")
        .check(CODE);
  }

  @Test
  void workflowsHaveNoThreadsAndNoInputOrOutput() {
    classes()
        .that()
        .resideInAPackage(WORKFLOWS)
        .should()
        .onlyDependOnClassesThat()
        .resideInAnyPackage(
            WORKFLOWS,
            "dev.alterflow.api",
            "io.temporal..",
            "java.lang..",
            "java.time..",
            "java.util",
            "java.util.function",
            "java.util.stream",
            "com.fasterxml.jackson.annotation",
            "org.jspecify..",
            "org.slf4j")
        .check(CODE);
  }

  @Test
  void workflowsReadNoClockAndDrawNoLots() {
    noClasses()
        .that()
        .resideInAPackage(WORKFLOWS)
        .should()
        .accessTargetWhere(
            DescribedPredicate.<JavaAccess<?>>describe(
                "the result differs on replay",
                access ->
                    access.getTargetOwner().getName().startsWith("java.")
                        && NOT_REPLAYABLE
                            .matcher(access.getTargetOwner().getName() + "." + access.getName())
                            .matches()))
        .check(CODE);
  }

  @Test
  void clientCommandsLoadNoneOfTheNode() {
    noClasses()
        .that()
        .resideInAPackage("dev.alterflow.server.cli..")
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage("io.dropwizard..", "io.temporal..", "dev.alterflow.server.node..")
        .check(CODE);
  }
}
