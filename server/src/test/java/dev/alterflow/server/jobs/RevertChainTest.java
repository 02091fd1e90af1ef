package dev.alterflow.server.jobs;

import static org.assertj.core.api.Assertions.assertThat;

import dev.alterflow.activities.mysql.TargetSession;
import dev.alterflow.api.ErrorCode;
import dev.alterflow.api.Job;
import dev.alterflow.api.JobAction;
import dev.alterflow.api.JobOptions;
import dev.alterflow.api.JobState;
import dev.alterflow.server.testing.Background;
import dev.alterflow.server.testing.Snapshot;
import dev.alterflow.server.testing.Stack;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/**
 * Changes are reverted from the newest to the oldest. The table must then equal a twin that got the
 * same writes and was never changed.
 */
class RevertChainTest {
  private static final String FIRST = "ALTER TABLE item DROP memo, MODIFY price BIGINT";

  private final Stack stack = Stack.shared();
  private final String database = stack.mysql().newDatabase();

  @BeforeEach
  void createTwins() {
    run(
        "CREATE TABLE item (id INT PRIMARY KEY, price INT, stock INT DEFAULT -1, memo VARCHAR(9) DEFAULT 'new')",
        "INSERT INTO item WITH RECURSIVE s (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM s WHERE n < 900) SELECT n, n, n, CONCAT('old', n) FROM s",
        "CREATE TABLE twin LIKE item",
        "INSERT INTO twin SELECT * FROM item");
  }

  @Test
  void threeCopiesAreRevertedUnderWrites() {
    AtomicBoolean stop = new AtomicBoolean();
    AtomicLong writes = new AtomicLong();
    Job first = copy(FIRST);
    CompletableFuture<Void> application = Background.run("application", () -> write(stop, writes));
    try {
      // The key's place in the logged rows changes.
      Job second = copy("ALTER TABLE item MODIFY id INT AFTER stock");
      Job third = copy("ALTER TABLE item DROP stock, MODIFY id BIGINT, ADD note TEXT");
      long seen = writes.get();
      Checks.eventually("more writes", () -> writes.get() > seen + 20 || application.isDone());
      assertThat(stack.jobs().get(second.id()).revertibleUntil()).isNull();
      Checks.assertRefused(() -> revert(first), ErrorCode.NOT_REVERTIBLE, "Revert that job first");

      revert(third);
      assertThat(stack.jobs().get(second.id()).revertibleUntil()).isNotNull();
      revert(second);
      revert(first);
    } finally {
      stop.set(true);
      Background.join(application, Stack.TIMEOUT);
    }
    assertEqualsTwin();
  }

  @Test
  void rowsThatATruncatedTableHadForAWhileAreNotTakenForOurs() {
    Job first = copy(FIRST);
    both("item", "UPDATE %s SET price = 0 WHERE id = 1");
    Job truncate = stack.finish(stack.submit(database, "TRUNCATE item"));
    run("INSERT INTO item (id) VALUES (1), (2)", "DELETE FROM item");
    revert(truncate);
    both("item", "DELETE FROM %s WHERE id = 3");
    Job drop = stack.finish(stack.submit(database, "DROP TABLE item"));
    run("CREATE TABLE item (id INT)", "INSERT INTO item VALUES (4)", "DROP TABLE item");
    revert(drop);
    both("item", "INSERT INTO %s (id) VALUES (3)");

    revert(first);

    assertEqualsTwin();
  }

  @Test
  void renamesAndJobsThatEndedWithoutAChangeAreFollowed() {
    Job first = copy(FIRST);
    Checks.awaitFailure(
        stack,
        stack.submit(database, "ALTER TABLE item MODIFY price TINYINT", Options.COPY),
        ErrorCode.DATA_DOES_NOT_FIT);
    Job held =
        Checks.awaitState(
            stack,
            stack.submit(database, "ALTER TABLE item DROP stock", Options.MANUAL),
            JobState.READY);
    Checks.assertRefused(() -> revert(first), ErrorCode.NOT_REVERTIBLE, "cancel it first");
    stack.await(stack.act(held, JobAction.CANCEL));
    Job second =
        copy("ALTER TABLE item RENAME TO article, ADD CONSTRAINT sane CHECK (price < 5000)");
    both("article", "UPDATE %s SET price = 0 WHERE id = 1");
    Job third = copy("ALTER TABLE article RENAME COLUMN id TO code");
    run("UPDATE article SET price = 0 WHERE code = 2", "UPDATE twin SET price = 0 WHERE id = 2");
    revert(third);
    revert(second);
    // The log is read on from a checkpoint that lies after the later swaps.
    Job last =
        Checks.awaitState(
            stack, stack.jobs().revert(first.id(), Options.MANUAL, Stack.ACTOR), JobState.READY);
    both("item", "UPDATE %s SET price = 0 WHERE id = 3");

    stack.finish(stack.act(last, JobAction.CUT_OVER));

    assertEqualsTwin();
  }

  @Test
  void truncateIsRevertedAfterACopyOfTheEmptyTable() {
    Job truncate = stack.finish(stack.submit(database, "TRUNCATE item"));
    revert(copy(FIRST));

    revert(truncate);

    assertEqualsTwin();
  }

  @Test
  void laterCopyThatDroppedTheKeyRulesARevertOut() {
    run("ALTER TABLE item MODIFY price INT NOT NULL");
    Job first = copy("ALTER TABLE item DROP PRIMARY KEY, ADD PRIMARY KEY (price), ADD UNIQUE (id)");
    revert(copy("ALTER TABLE item DROP id"));

    Checks.assertRefused(() -> revert(first), ErrorCode.NOT_REVERTIBLE, "changed the key");
  }

  /**
   * Each transaction makes one random write to both tables, by the columns that all definitions
   * have.
   */
  private void write(AtomicBoolean stop, AtomicLong writes) {
    List<String> kinds =
        List.of(
            "UPDATE %s SET price = price + 1 WHERE id = %d",
            "UPDATE %s SET price = price + 2 WHERE id = %d",
            "DELETE FROM %s WHERE id = %d",
            "INSERT IGNORE INTO %s (id, price) VALUES (%d, 7)");
    Random random = new Random(1);
    try (TargetSession session = stack.connect(database)) {
      while (!stop.get()) {
        String sql = kinds.get(random.nextInt(kinds.size()));
        int id = 800 + random.nextInt(150);
        List.of(
                "BEGIN",
                sql.formatted("item", id),
                sql.formatted("twin", id),
                "COMMIT",
                "DO SLEEP(0.01)")
            .forEach(session::execute);
        writes.incrementAndGet();
      }
    }
  }

  private void assertEqualsTwin() {
    try (TargetSession session = stack.connect(database)) {
      String rows = "SELECT CONCAT_WS(':', id, price, stock, memo) FROM %s ORDER BY id";
      assertThat(Snapshot.lines(session, rows.formatted("item")))
          .isNotEmpty()
          .hasSameElementsAs(Snapshot.lines(session, rows.formatted("twin")));
    }
  }

  private Job copy(String change) {
    return stack.finish(stack.submit(database, change, Options.COPY));
  }

  private void revert(Job job) {
    stack.finish(stack.jobs().revert(job.id(), JobOptions.NONE, Stack.ACTOR));
  }

  private void both(String table, String write) {
    run(write.replace("%s", table), write.replace("%s", "twin"));
  }

  private void run(String... statements) {
    Checks.run(stack, database, statements);
  }
}
