package dev.alterflow.server.frameworks;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.alterflow.activities.mysql.TargetSession;
import dev.alterflow.activities.testing.MySqlServer;
import dev.alterflow.server.testing.Application;
import dev.alterflow.server.testing.Background;
import dev.alterflow.server.testing.Stack;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;

/** The application. Its n-th write is the same in every database, so a twin can repeat them. */
final class Blog {
  /** Too many for MySQL's own ALTER to be chosen, which blocks writes. */
  private static final int POSTS = 8000;

  private static final int MAX_TRIES = 100;

  /** The errors that the manual says an application may get at a swap, and should retry. */
  private static final Set<Integer> RETRYABLE = Set.of(1205, 1213, 1412);

  private final MySqlServer mysql;
  private final String database;
  private volatile int writes;

  Blog(MySqlServer mysql, Database database) {
    this.mysql = mysql;
    this.database = database.name();
  }

  void fill() {
    try (TargetSession session = Application.connect(mysql, database)) {
      session.execute(
          "INSERT INTO author (id, name) SELECT n, CONCAT('é', n) FROM util.seq WHERE n <= 10");
      session.execute(
          "INSERT INTO post (id, author_id, views) SELECT n, 1 + n % 10, n FROM util.seq WHERE n <= "
              + POSTS);
    }
  }

  /** Writes from before the work starts until it has ended. */
  void writeDuring(Runnable work) {
    AtomicBoolean working = new AtomicBoolean(true);
    try (TargetSession session = Application.connect(mysql, database)) {
      write(session);
      Future<?> writer =
          Background.run(
              "blog",
              () -> {
                while (working.get()) {
                  write(session);
                  Uninterruptibles.sleepUninterruptibly(Duration.ofMillis(20));
                }
              });
      try {
        work.run();
      } finally {
        working.set(false);
        Background.join(writer, Stack.TIMEOUT);
      }
    }
  }

  /** Makes the writes that the other has made. */
  void catchUpWith(Blog other) {
    try (TargetSession session = Application.connect(mysql, database)) {
      session.execute("BEGIN");
      while (writes < other.writes) {
        write(session);
      }
      session.execute("COMMIT");
    }
  }

  private synchronized void write(TargetSession session) {
    String statement = statement(writes);
    int error = Application.errorOf(session, statement);
    for (int tries = 1; RETRYABLE.contains(error) && tries < MAX_TRIES; tries++) {
      error = Application.errorOf(session, statement);
    }
    assertThat(error).as(statement).isZero();
    writes++;
  }

  /** Each round of four adds a post and a reply to it, and changes or deletes older posts. */
  private static String statement(int n) {
    int round = n / 4;
    int post = POSTS + 1 + round;
    return switch (n % 4) {
      case 0 ->
          "INSERT INTO post (id, author_id, views) VALUES (%d, %d, 0)"
              .formatted(post, 1 + round % 10);
      case 1 -> "INSERT INTO reply (id, post_id) VALUES (%d, %d)".formatted(round, post);
      case 2 -> "UPDATE post SET views = views + 1 WHERE id = " + (1 + round * 37 % post);
      default -> "DELETE FROM post WHERE id = " + (2 + round * 53 % (POSTS - 1));
    };
  }
}
