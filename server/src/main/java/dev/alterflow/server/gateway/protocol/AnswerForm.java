package dev.alterflow.server.gateway.protocol;

/** How a client expects the answer to a statement. */
public enum AnswerForm {
  TEXT,
  /** The statement is not the last of its query, so its answer must announce another. */
  TEXT_WITH_MORE,
  /** The statement came by COM_STMT_EXECUTE. */
  BINARY
}
