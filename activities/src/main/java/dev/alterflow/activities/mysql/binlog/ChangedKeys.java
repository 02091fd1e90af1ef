package dev.alterflow.activities.mysql.binlog;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Multiset;
import com.google.common.collect.TreeMultiset;
import dev.alterflow.activities.mysql.key.Key;
import java.time.Duration;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * The bounded queue of changed keys between the thread that reads the log and the copy, with the
 * position from which the keys that are still queued could be read again.
 */
final class ChangedKeys {
  /** What a key costs on the heap beside its text, with its entry here. */
  private static final int KEY_OVERHEAD = 150;

  private static final int LITERAL_OVERHEAD = 40;

  /** The origin is the start of the earliest transaction that the key stands for. */
  private record Pending(Boundary origin, boolean inserted) {}

  private record Prepared(Boundary origin, KeySpool keys) {}

  private final int maxKeys;
  private final long maxBytes;
  private final String serverUuid;
  private final Map<Key, Pending> pending = new LinkedHashMap<>();
  private final Map<String, Prepared> prepared = new HashMap<>();
  private final TreeMultiset<Boundary> origins =
      TreeMultiset.create(Comparator.comparingLong(Boundary::sequence));
  private long bytes;
  private Boundary reached;
  private @Nullable RuntimeException failure;

  ChangedKeys(int maxKeys, long maxBytes, String serverUuid, Boundary start) {
    this.maxKeys = maxKeys;
    this.maxBytes = maxBytes;
    this.serverUuid = serverUuid;
    this.reached = start;
  }

  static long weight(Key key) {
    long weight = KEY_OVERHEAD;
    for (String literal : key.literals()) {
      weight += LITERAL_OVERHEAD + literal.length();
    }
    return weight;
  }

  /** Adds the keys of the transaction that is being read, and waits while there is no room. */
  void addAll(KeySpool keys) {
    Boundary origin = reached();
    keys.forEach((key, inserted) -> add(key, inserted, origin));
  }

  /** Keeps the keys of the XA transaction that is being read, until its outcome. */
  synchronized void hold(String id, KeySpool keys) {
    if (prepared.putIfAbsent(id, new Prepared(reached, keys)) != null) {
      throw new UndecodableEvent("XA transaction " + id + " is prepared twice");
    }
    origins.add(reached);
  }

  /** Ends an XA transaction. One that is not held has changed other tables only. */
  void release(String id, boolean committed) {
    Prepared held;
    synchronized (this) {
      held = prepared.get(id);
    }
    if (held == null) {
      return;
    }
    // After a rollback too: a verification may have left these keys out while they were held.
    held.keys().forEach((key, inserted) -> add(key, inserted && committed, held.origin()));
    synchronized (this) {
      prepared.remove(id);
      origins.remove(held.origin());
      held.keys().close();
    }
  }

  synchronized Boundary reached() {
    return reached;
  }

  synchronized void advance(Boundary boundary) {
    throwIfFailed();
    reached = boundary;
    notifyAll();
  }

  /** Makes every later call throw. The first failure stands. */
  synchronized void fail(RuntimeException cause) {
    if (failure == null) {
      failure = cause;
    }
    notifyAll();
  }

  /** Frees all that is held. Only the reader calls this, as the last thing it does. */
  synchronized void discard() {
    pending.clear();
    origins.clear();
    prepared.values().forEach(held -> held.keys().close());
    prepared.clear();
  }

  synchronized Changes take(int limit) {
    throwIfFailed();
    Set<Key> keys = new LinkedHashSet<>();
    Set<Key> inserted = new LinkedHashSet<>();
    Iterator<Map.Entry<Key, Pending>> oldest = pending.entrySet().iterator();
    while (keys.size() < limit && oldest.hasNext()) {
      Map.Entry<Key, Pending> entry = oldest.next();
      keys.add(entry.getKey());
      if (entry.getValue().inserted()) {
        inserted.add(entry.getKey());
      }
      origins.remove(entry.getValue().origin());
      bytes -= weight(entry.getKey());
      oldest.remove();
    }
    notifyAll();
    Multiset.Entry<Boundary> earliest = origins.firstEntry();
    return new Changes(
        keys,
        inserted,
        (earliest == null ? reached : requireNonNull(earliest.getElement())).position());
  }

  synchronized List<Key> keys() {
    throwIfFailed();
    return List.copyOf(pending.keySet());
  }

  synchronized int size() {
    throwIfFailed();
    return pending.size();
  }

  synchronized boolean contains(Key key) {
    throwIfFailed();
    return pending.containsKey(key)
        || prepared.values().stream().anyMatch(held -> held.keys().contains(key));
  }

  synchronized boolean holdsPrepared() {
    throwIfFailed();
    return !prepared.isEmpty();
  }

  synchronized boolean await(LogPosition end, Duration limit) throws InterruptedException {
    if (!end.serverUuid().equals(serverUuid)) {
      fail(Packets.lost("the target is now another server", null));
    }
    long start = System.nanoTime();
    throwIfFailed();
    while (!reached.serverUuid().equals(serverUuid)
        || end.isAfter(reached.file(), reached.offset())) {
      long left = limit.toNanos() - (System.nanoTime() - start);
      if (left <= 0 || isFull()) {
        return false;
      }
      TimeUnit.NANOSECONDS.timedWait(this, left);
      throwIfFailed();
    }
    return true;
  }

  private synchronized void add(Key key, boolean inserted, Boundary origin) {
    throwIfFailed();
    while (isFull() && !pending.containsKey(key)) {
      awaitRoom();
    }
    Pending known = pending.get(key);
    if (known == null) {
      pending.put(key, new Pending(origin, inserted));
      origins.add(origin);
      bytes += weight(key);
      if (isFull()) {
        notifyAll();
      }
    } else {
      Boundary earlier = origin.sequence() < known.origin().sequence() ? origin : known.origin();
      pending.put(key, new Pending(earlier, inserted || known.inserted()));
      origins.add(earlier);
      origins.remove(known.origin());
    }
  }

  /** Ends when keys are taken or the stream is closed. */
  @SuppressWarnings("WaitNotInLoop") // The caller loops.
  private synchronized void awaitRoom() {
    try {
      wait();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      fail(Packets.lost("its reader was interrupted", e));
    }
    throwIfFailed();
  }

  private boolean isFull() {
    return pending.size() >= maxKeys || bytes >= maxBytes;
  }

  private void throwIfFailed() {
    if (failure != null) {
      throw failure;
    }
  }
}
