package dev.alterflow.activities.mysql.sql;

import dev.alterflow.api.WireName;

/** The kinds of statement that make a job. */
public enum StatementType implements WireName {
  CREATE_DATABASE,
  ALTER_DATABASE,
  DROP_DATABASE,
  CREATE_TABLE,
  ALTER_TABLE,
  DROP_TABLE,
  RENAME_TABLE,
  TRUNCATE_TABLE,
  ANALYZE_TABLE,
  CREATE_INDEX,
  DROP_INDEX,
  CREATE_VIEW,
  ALTER_VIEW,
  DROP_VIEW,
  CREATE_TRIGGER,
  DROP_TRIGGER,
  CREATE_PROCEDURE,
  ALTER_PROCEDURE,
  DROP_PROCEDURE,
  CREATE_FUNCTION,
  ALTER_FUNCTION,
  DROP_FUNCTION,
  CREATE_EVENT,
  ALTER_EVENT,
  DROP_EVENT,
  /** A run of statements on rows. */
  DATA,
  /** An UPDATE or a DELETE with the hint BATCHED. */
  BATCHED_DATA;

  public boolean isOnRows() {
    return this == DATA || this == BATCHED_DATA;
  }
}
