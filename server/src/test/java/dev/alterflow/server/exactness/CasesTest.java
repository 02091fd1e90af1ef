package dev.alterflow.server.exactness;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.io.Resources;
import dev.alterflow.server.testing.Background;
import dev.alterflow.server.testing.Stack;
import java.io.IOException;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

/** Runs every case file, or those whose name contains a match of the property {@code cases}. */
class CasesTest {
  /** A case mostly waits for its rate limit, so this many keep two cores busy. */
  private static final int AT_ONCE = 4;

  private static Stack stack;
  private static ExecutorService lanes;

  @BeforeAll
  static void start() {
    stack = Stack.builder().maxReorgJobs(AT_ONCE).build();
    lanes = Executors.newFixedThreadPool(AT_ONCE);
  }

  @AfterAll
  static void stop() {
    lanes.shutdownNow();
    stack.close();
  }

  @TestFactory
  List<DynamicTest> aCopyEndsAsMySqlsOwnAlterDoes() throws IOException, URISyntaxException {
    Predicate<String> chosen = Pattern.compile(System.getProperty("cases", "")).asPredicate();
    try (Stream<Path> files = Files.list(Path.of(Resources.getResource("cases").toURI()))) {
      List<Case> cases =
          files.sorted().map(Case::read).filter(given -> chosen.test(given.name())).toList();
      assertThat(cases).isNotEmpty();
      return cases.stream().map(CasesTest::begin).toList();
    }
  }

  private static DynamicTest begin(Case given) {
    Future<?> run = lanes.submit(() -> new CaseRun(stack, given).run());
    return DynamicTest.dynamicTest(
        given.name(),
        () -> {
          try {
            Background.join(run, Stack.TIMEOUT.multipliedBy(3));
          } catch (AssertionError | RuntimeException e) {
            // Surefire reports a dynamic test by its number only.
            throw new AssertionError("Case " + given.name() + ": " + e.getMessage(), e);
          }
        });
  }
}
