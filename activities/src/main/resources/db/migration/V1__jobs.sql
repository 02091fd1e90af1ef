-- Times are UTC. Columns that end in _json hold a record of the same name in the code.
-- jOOQ's generator reads this file too, and skips what stands between its ignore marks.

-- One row for each target. Every scheduling decision on a target holds this row's lock.
CREATE TABLE ddl_target (
  target VARCHAR(64) NOT NULL PRIMARY KEY,
  mode VARCHAR(16) NOT NULL,
  paused BOOLEAN NOT NULL
) /* [jooq ignore start] */ ENGINE=InnoDB CHARSET=utf8mb4 COLLATE=utf8mb4_bin /* [jooq ignore stop] */;

-- Apart from ddl_target, so that raising a version never waits for the scheduler.
CREATE TABLE ddl_schema_version (
  target VARCHAR(64) NOT NULL PRIMARY KEY,
  version BIGINT NOT NULL
) /* [jooq ignore start] */ ENGINE=InnoDB CHARSET=utf8mb4 COLLATE=utf8mb4_bin /* [jooq ignore stop] */;

-- What was submitted. A row never changes, and stays when its job moves to history.
CREATE TABLE ddl_statement (
  job_id BIGINT NOT NULL AUTO_INCREMENT PRIMARY KEY,
  token CHAR(8) NOT NULL,
  submission_id CHAR(36) NOT NULL,
  target VARCHAR(64) NOT NULL,
  database_name VARCHAR(64),
  sql_text LONGTEXT NOT NULL,
  type VARCHAR(32) NOT NULL,
  objects_json LONGTEXT NOT NULL,
  context_json TEXT NOT NULL,
  revert_of BIGINT,
  submitted_by VARCHAR(128) NOT NULL,
  created_at DATETIME(3) NOT NULL
) /* [jooq ignore start] */ ENGINE=InnoDB CHARSET=utf8mb4 COLLATE=utf8mb4_bin /* [jooq ignore stop] */;
CREATE INDEX statement_by_submission ON ddl_statement (submission_id, job_id);
CREATE INDEX statement_by_target ON ddl_statement (target, job_id);
CREATE INDEX statement_by_database ON ddl_statement (database_name, job_id);

-- The objects of each statement, for finding jobs by name. A schema's own name is empty.
CREATE TABLE ddl_object (
  name VARCHAR(64) NOT NULL,
  job_id BIGINT NOT NULL,
  database_name VARCHAR(64) NOT NULL,
  changed BOOLEAN NOT NULL,
  PRIMARY KEY (name, job_id, database_name)
) /* [jooq ignore start] */ ENGINE=InnoDB CHARSET=utf8mb4 COLLATE=utf8mb4_bin /* [jooq ignore stop] */;

-- Idempotency keys, as digests of target, database and key. They are kept for ever.
CREATE TABLE ddl_request_key (
  key_digest CHAR(64) NOT NULL PRIMARY KEY,
  body_digest CHAR(64) NOT NULL,
  submission_id CHAR(36) NOT NULL
) /* [jooq ignore start] */ ENGINE=InnoDB CHARSET=utf8mb4 COLLATE=utf8mb4_bin /* [jooq ignore stop] */;

-- Unfinished jobs.
CREATE TABLE ddl_job (
  job_id BIGINT NOT NULL PRIMARY KEY,
  target VARCHAR(64) NOT NULL,
  state VARCHAR(16) NOT NULL,
  step VARCHAR(32),
  schema_state VARCHAR(32) NOT NULL,
  -- Whether the statement may rewrite data, which is known before it is planned.
  lane VARCHAR(16) NOT NULL,
  queue VARCHAR(16),
  method VARCHAR(16),
  options_json TEXT NOT NULL,
  plan_json LONGTEXT,
  -- Methods that were tried and gave way, separated by commas.
  ruled_out VARCHAR(64) NOT NULL,
  slot VARCHAR(8) NOT NULL,
  pause_requested BOOLEAN NOT NULL,
  cancel_requested BOOLEAN NOT NULL,
  cut_over_requested BOOLEAN NOT NULL,
  -- The workflow does nothing until it is woken, or has yet to start.
  parked BOOLEAN NOT NULL,
  workflow_started BOOLEAN NOT NULL,
  -- When the reconciler wakes the workflow, unless it has answered by then.
  wake_at DATETIME(3),
  -- That of the latest attempt that changed this row. An earlier one may no longer.
  ticket BIGINT NOT NULL,
  waiting_json TEXT,
  -- Since when its step has tried for a lock, whatever else it has waited for in between.
  lock_wanted_at DATETIME(3),
  warnings_json MEDIUMTEXT NOT NULL,
  error_json MEDIUMTEXT,
  started_at DATETIME(3)
) /* [jooq ignore start] */ ENGINE=InnoDB CHARSET=utf8mb4 COLLATE=utf8mb4_bin /* [jooq ignore stop] */;
CREATE INDEX job_by_slot ON ddl_job (target, slot, job_id);
CREATE INDEX job_by_state ON ddl_job (state, job_id);
CREATE INDEX job_by_wake ON ddl_job (wake_at);

-- The progress of copies, mirrored from their control rows on the targets.
CREATE TABLE ddl_reorg (
  job_id BIGINT NOT NULL PRIMARY KEY,
  epoch BIGINT NOT NULL,
  checkpoint_json LONGTEXT NOT NULL,
  progress_json TEXT NOT NULL,
  rates_json MEDIUMTEXT NOT NULL,
  updated_at DATETIME(3) NOT NULL
) /* [jooq ignore start] */ ENGINE=InnoDB CHARSET=utf8mb4 COLLATE=utf8mb4_bin /* [jooq ignore stop] */;

-- Finished jobs.
CREATE TABLE ddl_history (
  job_id BIGINT NOT NULL PRIMARY KEY,
  state VARCHAR(16) NOT NULL,
  queue VARCHAR(16),
  method VARCHAR(16),
  options_json TEXT NOT NULL,
  plan_json LONGTEXT,
  progress_json TEXT,
  rates_json MEDIUMTEXT,
  warnings_json MEDIUMTEXT NOT NULL,
  error_json MEDIUMTEXT,
  schema_version BIGINT,
  started_at DATETIME(3),
  finished_at DATETIME(3) NOT NULL
) /* [jooq ignore start] */ ENGINE=InnoDB CHARSET=utf8mb4 COLLATE=utf8mb4_bin /* [jooq ignore stop] */;
CREATE INDEX history_by_state ON ddl_history (state, job_id);

-- The names that unfinished jobs claim, as digests of target and name.
CREATE TABLE ddl_claim (
  name CHAR(32) NOT NULL,
  is_exclusive BOOLEAN NOT NULL,
  job_id BIGINT NOT NULL,
  PRIMARY KEY (name, is_exclusive, job_id)
) /* [jooq ignore start] */ ENGINE=InnoDB CHARSET=utf8mb4 COLLATE=utf8mb4_bin /* [jooq ignore stop] */;
CREATE INDEX claim_by_job ON ddl_claim (job_id);

-- The ties between names that unfinished jobs will make.
CREATE TABLE ddl_tie (
  job_id BIGINT NOT NULL PRIMARY KEY,
  target VARCHAR(64) NOT NULL,
  ties_json LONGTEXT NOT NULL
) /* [jooq ignore start] */ ENGINE=InnoDB CHARSET=utf8mb4 COLLATE=utf8mb4_bin /* [jooq ignore stop] */;
CREATE INDEX tie_by_target ON ddl_tie (target, job_id);

-- The two first-in-first-out queues of each target that is in queue mode.
CREATE TABLE ddl_queue (
  job_id BIGINT NOT NULL PRIMARY KEY,
  target VARCHAR(64) NOT NULL,
  lane VARCHAR(16) NOT NULL,
  started BOOLEAN NOT NULL
) /* [jooq ignore start] */ ENGINE=InnoDB CHARSET=utf8mb4 COLLATE=utf8mb4_bin /* [jooq ignore stop] */;
CREATE INDEX queue_in_order ON ddl_queue (target, lane, started, job_id);

CREATE TABLE ddl_event (
  event_id BIGINT NOT NULL AUTO_INCREMENT PRIMARY KEY,
  job_id BIGINT NOT NULL,
  happened_at DATETIME(3) NOT NULL,
  actor VARCHAR(128) NOT NULL,
  type VARCHAR(32) NOT NULL,
  message MEDIUMTEXT NOT NULL
) /* [jooq ignore start] */ ENGINE=InnoDB CHARSET=utf8mb4 COLLATE=utf8mb4_bin /* [jooq ignore stop] */;
CREATE INDEX event_by_job ON ddl_event (job_id, event_id);

-- The feed of schema changes: one row for each version of each target.
CREATE TABLE ddl_change (
  target VARCHAR(64) NOT NULL,
  version BIGINT NOT NULL,
  job_id BIGINT NOT NULL,
  before_text LONGTEXT,
  after_text LONGTEXT,
  changed_at DATETIME(3) NOT NULL,
  PRIMARY KEY (target, version)
) /* [jooq ignore start] */ ENGINE=InnoDB CHARSET=utf8mb4 COLLATE=utf8mb4_bin /* [jooq ignore stop] */;
CREATE UNIQUE INDEX change_by_job ON ddl_change (job_id);

-- The tables that finished jobs keep. No table is dropped that is not recorded here.
CREATE TABLE ddl_kept (
  job_id BIGINT NOT NULL PRIMARY KEY,
  target VARCHAR(64) NOT NULL,
  kept_json LONGTEXT NOT NULL,
  revertible BOOLEAN NOT NULL,
  expires_at DATETIME(3) NOT NULL,
  -- The unfinished revert that works on these tables.
  used_by BIGINT
) /* [jooq ignore start] */ ENGINE=InnoDB CHARSET=utf8mb4 COLLATE=utf8mb4_bin /* [jooq ignore stop] */;
CREATE INDEX kept_by_expiry ON ddl_kept (expires_at);
