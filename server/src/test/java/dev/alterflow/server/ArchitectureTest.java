package dev.alterflow.server;

import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideOutsideOfPackage;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.Architectures.layeredArchitecture;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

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
  private static final String CHANGE = "dev.alterflow.activities.change..";
  private static final String MYSQL = "dev.alterflow.activities.mysql..";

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
        .withImportOption(place -> !place.contains("-tests.jar") && !place.contains("/test/"))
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
  void layersOfTheActivitiesDependOnlyDownwards() {
    layeredArchitecture()
        .consideringOnlyDependenciesInLayers()
        .layer("steps")
        .definedBy("dev.alterflow.activities.steps..")
        .layer("jobs")
        .definedBy("dev.alterflow.activities.jobs..")
        .layer("change")
        .definedBy(CHANGE)
        .layer("mysql")
        .definedBy(MYSQL)
        .whereLayer("steps")
        .mayNotBeAccessedByAnyLayer()
        .whereLayer("jobs")
        .mayOnlyBeAccessedByLayers("steps")
        .whereLayer("change")
        .mayOnlyBeAccessedByLayers("steps", "jobs")
        .check(CODE);
  }

  @Test
  void changesNeedNeitherTemporalNorTheJobTables() {
    noClasses()
        .that()
        .resideInAnyPackage(CHANGE, MYSQL)
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage(WORKFLOWS, "io.temporal..", "org.jooq..")
        .check(CODE);
  }

  @Test
  void jobsKnowNothingOfHowRowsAreCopied() {
    noClasses()
        .that()
        .resideInAPackage("dev.alterflow.activities.jobs..")
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage("..change.copy..", "..change.rows..")
        .check(CODE);
  }

  @Test
  void noPackagesFormACycle() {
    // The generated classes are jOOQ's design, not ours.
    slices()
        .matching("dev.alterflow.(**)")
        .should()
        .beFreeOfCycles()
        .check(CODE.that(resideOutsideOfPackage("..generated..")));
  }

  @Test
  void serverTouchesNoJobTable() {
    noClasses()
        .that()
        .resideInAPackage("dev.alterflow.server..")
        .should()
        .dependOnClassesThat()
        .haveNameMatching("dev\\.alterflow\\.activities\\.jobs\\.store\\.(generated.*|\\w+Table)")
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
