package dev.alterflow.activities.mysql.binlog;

import dev.alterflow.activities.mysql.key.Key;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Gathers the changed keys of the transaction that is being read. They are published at its commit,
 * or earlier if they fill the memory and no savepoint or XA outcome can take them back.
 */
final class Transaction implements AutoCloseable {
  /** Some frameworks name a new savepoint for each row, but go back only to recent ones. */
  private static final int MAX_SAVEPOINTS = 10_000;

  private static final Pattern XA = Pattern.compile("XA (START|END|COMMIT|ROLLBACK) (\\S+).*");

  private final ChangedKeys changed;
  private final Map<String, Long> savepoints = new LinkedHashMap<>();
  private KeySpool keys = new KeySpool();
  private boolean open;
  private boolean explicit;
  private @Nullable String xaId;

  Transaction(ChangedKeys changed) {
    this.changed = changed;
  }

  boolean isOpen() {
    return open;
  }

  void start() {
    if (open) {
      throw new UndecodableEvent("a transaction starts within another");
    }
    open = true;
  }

  void add(Key key, boolean inserted) {
    if (keys.isMemoryFull() && xaId == null && savepoints.isEmpty()) {
      publishKeys();
    }
    keys.add(key, inserted);
  }

  /** Follows BEGIN, COMMIT, ROLLBACK, SAVEPOINT and XA. Returns false for any other statement. */
  boolean applyControlStatement(String statement) {
    Matcher xa = XA.matcher(statement);
    if (statement.equals("BEGIN")) {
      begin();
    } else if (statement.equals("COMMIT")) {
      commit();
    } else if (statement.equals("ROLLBACK")) {
      keys.undoFrom(0);
      commit();
    } else if (statement.startsWith("SAVEPOINT ")) {
      mark(savepointName(statement, "SAVEPOINT "));
    } else if (statement.startsWith("ROLLBACK TO ")) {
      // Undone rows stay in the log if the transaction also wrote to a table that cannot roll back.
      keys.undoFrom(savepoints.getOrDefault(savepointName(statement, "ROLLBACK TO "), 0L));
    } else if (xa.matches()) {
      applyXa(xa.group(1), xa.group(2));
    } else {
      return false;
    }
    return true;
  }

  /** Notes any other statement. Without a BEGIN before, it is a whole transaction. */
  void afterStatement(String statement) {
    if (statement.startsWith("CREATE TABLE ") && statement.endsWith(" START TRANSACTION")) {
      begin();
    } else if (!explicit) {
      commit();
    }
  }

  void commit() {
    publishKeys();
    end();
  }

  void prepare() {
    if (xaId == null) {
      throw new UndecodableEvent("an XA transaction is prepared that did not start");
    }
    if (keys.size() > 0) {
      changed.hold(xaId, keys);
      keys = new KeySpool();
    }
    end();
  }

  @Override
  public void close() {
    keys.close();
  }

  private void applyXa(String verb, String id) {
    if (verb.equals("START")) {
      begin();
      xaId = id;
    } else if (!verb.equals("END")) {
      changed.release(id, verb.equals("COMMIT"));
      if (verb.equals("ROLLBACK")) {
        keys.undoFrom(0);
      }
      commit();
    }
  }

  private void begin() {
    open = true;
    explicit = true;
  }

  private void mark(String name) {
    savepoints.remove(name);
    savepoints.put(name, keys.size());
    if (savepoints.size() > MAX_SAVEPOINTS) {
      savepoints.remove(savepoints.keySet().iterator().next());
    }
  }

  private void publishKeys() {
    if (keys.size() > 0) {
      changed.addAll(keys);
      keys.close();
      keys = new KeySpool();
    }
  }

  private void end() {
    open = false;
    explicit = false;
    xaId = null;
    savepoints.clear();
  }

  private static String savepointName(String statement, String verb) {
    return statement.substring(verb.length()).replaceAll("[`\"]", "").toLowerCase(Locale.ROOT);
  }
}
