package dev.alterflow.activities.mysql.binlog;

/** The log holds something that cannot be understood, and so might hide a change. */
final class UndecodableEvent extends RuntimeException {
  UndecodableEvent(String reason) {
    super(reason);
  }
}
