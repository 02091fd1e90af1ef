package dev.alterflow.activities.mysql;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.annotations.VisibleForTesting;
import java.util.ArrayList;
import java.util.List;

/**
 * Statements that are sent in as few packets as possible. MySQL runs a packet to its end even if
 * its client dies, so a crashed node seldom leaves a part of a batch undone. A batch is still not
 * atomic: an error, KILL or a crash of the server stops it after any statement.
 */
public final class StatementBatch {
  /** Each character of {@code bytes} stands for one byte. */
  private record Entry(String bytes, boolean endsPacket) {}

  private final List<Entry> entries = new ArrayList<>();

  /** Adds a statement that changes only the session, such as SET. */
  public StatementBatch add(String sql) {
    entries.add(new Entry(new String(sql.getBytes(UTF_8), ISO_8859_1), false));
    return this;
  }

  /** Adds DDL on a table, run from that table's schema, which replication filters go by. */
  public StatementBatch add(TableName table, String sql) {
    return use(table.schema()).add(sql);
  }

  /** Adds a statement that is already encoded, and after which its packet must end. */
  public StatementBatch addLast(byte[] sql) {
    entries.add(new Entry(new String(sql, ISO_8859_1), true));
    return this;
  }

  /** Sets the default database for the statements that follow. */
  public StatementBatch use(String schema) {
    return add("USE " + Quote.identifier(schema));
  }

  /** Undoes the effect of earlier SET statements on what the following ones mean. */
  public StatementBatch restoreSettings() {
    return add("SET " + Connections.SEMANTICS);
  }

  public boolean isEmpty() {
    return entries.isEmpty();
  }

  /** Counts the statements that commit. Those are what takes time. */
  public int commits() {
    return (int) entries.stream().filter(StatementBatch::commits).count();
  }

  /** Returns the start of the batch, which has that many {@link #commits()}. */
  @VisibleForTesting
  public StatementBatch first(int commits) {
    StatementBatch start = new StatementBatch();
    entries.stream().takeWhile(entry -> start.commits() < commits).forEach(start.entries::add);
    return start;
  }

  /** Runs the statements until one fails, and then restores the session's settings. */
  public void run(TargetSession session) {
    if (isEmpty()) {
      return;
    }
    List<String> packet = new ArrayList<>();
    try {
      for (int i = 0; i < entries.size(); i++) {
        packet.add(entries.get(i).bytes());
        if (entries.get(i).endsPacket() || i == entries.size() - 1) {
          session.executePacket(String.join(";", packet));
          packet.clear();
        }
      }
    } finally {
      session.restore(Connections.SEMANTICS);
    }
  }

  private static boolean commits(Entry entry) {
    return !entry.bytes().startsWith("USE ") && !entry.bytes().startsWith("SET ");
  }
}
