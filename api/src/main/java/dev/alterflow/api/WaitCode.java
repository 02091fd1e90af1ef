package dev.alterflow.api;

/** Every code of {@link WaitingFor}. Replies carry codes as text, so a client survives new ones. */
public enum WaitCode {
  /** One of the target's slots for reorg jobs. */
  FREE_SLOT,
  /** The job ahead of it, with which it does not conflict, as the target is in queue mode. */
  QUEUE_MODE,
  /** The job's window to open. The job is {@code ready}, and goes on by itself. */
  WINDOW,
  /** Another session to release a table. */
  METADATA_LOCK,
  /** An operator: a copy found no moment to swap within its time. */
  LOCK_TIMEOUT,
  /** A lock other than the table's own, such as a backup's. */
  LOCK_WAIT,
  REPLICA_LAG,
  THREADS_RUNNING,
  HISTORY_LENGTH,
  /** The copy's own replay of the application's writes. */
  CATCHING_UP,
  /** XA transactions that were prepared before the copy. */
  PREPARED_TRANSACTION,
  TARGET_PAUSED,
  TARGET_UNAVAILABLE,
  TARGET_READ_ONLY,
  /** An admin: the target's address leads to a server that lacks the target's mark. */
  WRONG_SERVER,
  /** An earlier job in the same database, submitted under another name for the same server. */
  SHARED_SERVER,
  TEMPORAL_UNAVAILABLE,
  /** An operator, to fix what keeps the job from removing its working tables. */
  CLEAN_UP
}
