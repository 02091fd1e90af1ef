package dev.alterflow.api;

/** Every code of a {@link Warning}. Replies carry codes as text, so a client survives new ones. */
public enum WarningCode {
  /** No revert can bring the data back. */
  DESTROYS_DATA,
  /** Writes wait for the whole statement. */
  BLOCKS_WRITES,
  /** A view or trigger names a column or table that the change removes or renames. */
  BREAKS_DEPENDENT,
  /** A statement on rows locks many of them until its job ends. */
  LOCKS_MANY_ROWS,
  /** Too many unfinished jobs are ahead of the script to plan it on their results. */
  JOBS_AHEAD_IGNORED,
  /** The server may purge its binary log before the copy ends. */
  LOG_RETENTION,

  /** A replica is connected but not listed, so a copy cannot wait for its lag or snapshots. */
  UNLISTED_REPLICA,
  /** The copy lost its place in the binary log, and started again. */
  COPY_RESTARTED,
  /** Verification found rows that the binary log did not account for, and copied them again. */
  REPAIRED,
  /** The job is done, but the target has since lost its change in a failover or a restore. */
  CHANGE_LOST,
  /** A batched statement ended early, and the chunks that it had committed stay. */
  PARTLY_APPLIED,
  /** The job was cancelled, but its statement may have run. */
  OUTCOME_UNKNOWN
}
