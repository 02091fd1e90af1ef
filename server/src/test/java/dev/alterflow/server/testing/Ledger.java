package dev.alterflow.server.testing;

import static com.google.common.base.Preconditions.checkState;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Sets;
import com.google.common.util.concurrent.Uninterruptibles;
import dev.alterflow.activities.mysql.MySqlException;
import dev.alterflow.activities.mysql.TargetSession;
import dev.alterflow.activities.testing.MySqlServer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * An application that remembers every acknowledged write to the table {@code ledger}, to prove that
 * none is lost. Closing it stops the writes and checks the table against that memory.
 */
public final class Ledger implements AutoCloseable {
  /** A change that MySQL can make only by copying the table. */
  public static final String WIDEN = "ALTER TABLE ledger MODIFY amount BIGINT NOT NULL";

  private static final int WRITERS = 3;
  private static final Duration PAUSE = Duration.ofMillis(5);

  /** Far beyond any wait that a job may cause. */
  private static final Duration STOP_WAIT = Duration.ofMinutes(1);

  private final MySqlServer server;
  private final String database;
  private final int rows;
  private final Map<Long, Long> amounts = new ConcurrentHashMap<>();
  private final Set<Long> deleted = ConcurrentHashMap.newKeySet();
  private final AtomicLong writes = new AtomicLong();
  private final AtomicLong deadlocks = new AtomicLong();
  private final AtomicLong longestNanos = new AtomicLong();
  private final List<CompletableFuture<Void>> writers = new ArrayList<>();
  private volatile boolean stopping;

  private Ledger(MySqlServer server, int rows) {
    this.server = server;
    this.database = server.newDatabase();
    this.rows = rows;
  }

  /** Makes a database with a ledger of up to 100,000 rows. Nothing writes to it yet. */
  public static Ledger create(MySqlServer server, int rows) {
    Ledger ledger = new Ledger(server, rows);
    try (TargetSession session = ledger.connect()) {
      session.execute(
          "CREATE TABLE ledger (id BIGINT PRIMARY KEY, amount INT NOT NULL,"
              + " ref CHAR(32) NOT NULL, UNIQUE KEY (ref), KEY (amount))");
      session.execute(
          "INSERT INTO ledger SELECT n, 0, CONCAT('r', n) FROM util.seq WHERE n <= ?", rows);
    }
    LongStream.rangeClosed(1, rows).forEach(key -> ledger.amounts.put(key, 0L));
    return ledger;
  }

  /** Starts writing, one autocommitted statement at a time. No write may fail. */
  public Ledger start() {
    return start(false);
  }

  /**
   * Starts writing in transactions that read the table and then change three rows. None may fail
   * but with a deadlock, after which the application goes on.
   */
  public Ledger startTransactions() {
    return start(true);
  }

  private Ledger start(boolean transactions) {
    checkState(writers.isEmpty(), "The ledger is already being written to");
    for (int lane = 0; lane < WRITERS; lane++) {
      int own = lane;
      writers.add(Background.run("ledger-" + lane, () -> write(own, transactions)));
    }
    return this;
  }

  public String database() {
    return database;
  }

  /** Opens another session of this application. */
  public TargetSession connect() {
    return Application.connect(server, database);
  }

  /** The acknowledged statements or transactions so far. */
  public long writes() {
    return writes.get();
  }

  public long deadlocks() {
    return deadlocks.get();
  }

  /** The longest that one statement or transaction has taken. */
  public Duration longestWait() {
    return Duration.ofNanos(longestNanos.get());
  }

  /** The keys that were deleted at some time, whether or not they came back. */
  public Set<Long> deleted() {
    return Set.copyOf(deleted);
  }

  /** The type of the column that {@link #WIDEN} changes: int or bigint. */
  public String amountType() {
    try (TargetSession session = connect()) {
      return session.one("SHOW COLUMNS FROM ledger LIKE 'amount'").text(1).replaceAll("\\(.*", "");
    }
  }

  /** A statement, and the amount that it leaves under the key; null if it deletes the row. */
  private record Write(long key, @Nullable Long amount, String sql) {}

  private void write(int lane, boolean transactions) {
    Random random = new Random(lane);
    try (TargetSession session = connect()) {
      while (!stopping) {
        // Each lane has keys of its own, so that its memory of them is exact.
        List<Write> batch =
            random
                .longs(transactions ? 3 : 1, 0, rows * 11L / 10 / WRITERS + 1)
                .distinct()
                .mapToObj(slot -> nextWrite(slot * WRITERS + lane + 1, random))
                .toList();
        long started = System.nanoTime();
        if (transactions) {
          transact(session, batch);
        } else {
          session.execute(batch.get(0).sql());
          remember(batch);
        }
        longestNanos.accumulateAndGet(System.nanoTime() - started, Math::max);
        Uninterruptibles.sleepUninterruptibly(PAUSE);
      }
    }
  }

  private Write nextWrite(long key, Random random) {
    Long amount = amounts.get(key);
    if (amount == null) {
      String insert = "INSERT INTO ledger (id, amount, ref) VALUES (%d, 1, 'r%d')";
      return new Write(key, 1L, insert.formatted(key, key));
    }
    return random.nextInt(5) == 0
        ? new Write(key, null, "DELETE FROM ledger WHERE id = " + key)
        : new Write(key, amount + 1, "UPDATE ledger SET amount = amount + 1 WHERE id = " + key);
  }

  private void transact(TargetSession session, List<Write> batch) {
    try {
      session.execute("BEGIN");
      session.query("SELECT amount FROM ledger WHERE id = " + batch.get(0).key());
      batch.forEach(write -> session.execute(write.sql()));
      session.execute("COMMIT");
      remember(batch);
    } catch (MySqlException e) {
      if (e.errno() != MySqlException.DEADLOCK) {
        throw e;
      }
      session.execute("ROLLBACK");
      deadlocks.incrementAndGet();
    }
  }

  private void remember(List<Write> batch) {
    for (Write write : batch) {
      if (write.amount() == null) {
        amounts.remove(write.key());
        deleted.add(write.key());
      } else {
        amounts.put(write.key(), write.amount());
      }
    }
    writes.incrementAndGet();
  }

  /** Stops the writes, and fails if one of them failed or is still blocked. */
  public void stop() {
    stopping = true;
    writers.forEach(writer -> Background.join(writer, STOP_WAIT));
  }

  /** Checks the table on that server, such as a replica, against the acknowledged writes. */
  public void verify(MySqlServer holder) {
    Map<Long, Long> stored = new HashMap<>();
    try (TargetSession session = Application.connect(holder, database)) {
      session
          .query("SELECT id, amount FROM ledger")
          .forEach(row -> stored.put(row.number(0), row.number(1)));
    }
    assertThat(Sets.symmetricDifference(stored.entrySet(), amounts.entrySet()))
        .as("rows that differ from the acknowledged writes")
        .isEmpty();
  }

  @Override
  public void close() {
    stop();
    verify(server);
  }
}
