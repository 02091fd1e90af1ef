-- One script over many databases. Whoever changes a rollout or its members holds this row's lock.
CREATE TABLE ddl_rollout (
  rollout_id BIGINT NOT NULL AUTO_INCREMENT PRIMARY KEY,
  token CHAR(8) NOT NULL,
  key_digest CHAR(64),
  -- What was submitted, which never changes.
  request_json LONGTEXT NOT NULL,
  body_digest CHAR(64) NOT NULL,
  -- The members' keys, which their targets remember, are derived from this.
  seed CHAR(64) NOT NULL,
  targets_json TEXT NOT NULL,
  canaries INT NOT NULL,
  concurrency INT NOT NULL,
  max_failures INT NOT NULL,
  submitted_by VARCHAR(128) NOT NULL,
  created_at DATETIME(3) NOT NULL,
  state VARCHAR(16) NOT NULL,
  -- Whether its members wait for a manual cut-over.
  manual_cut_over BOOLEAN NOT NULL,
  pause_requested BOOLEAN NOT NULL,
  cancel_requested BOOLEAN NOT NULL,
  -- Set once a revert has been asked for.
  revert_options_json TEXT,
  -- Who last asked for a retry, a cut-over or a revert.
  acted_by VARCHAR(128) NOT NULL,
  -- How many members have failed since it was last resumed or retried.
  failures INT NOT NULL,
  counts_json TEXT NOT NULL,
  held_targets_json MEDIUMTEXT NOT NULL,
  error_json MEDIUMTEXT,
  finished_at DATETIME(3)
) /* [jooq ignore start] */ ENGINE=InnoDB CHARSET=utf8mb4 COLLATE=utf8mb4_bin /* [jooq ignore stop] */;
CREATE UNIQUE INDEX rollout_by_key ON ddl_rollout (key_digest);
CREATE INDEX rollout_by_state ON ddl_rollout (state, rollout_id);

-- The databases of each rollout, numbered from 1 in the order of their targets' names and their own.
CREATE TABLE ddl_member (
  rollout_id BIGINT NOT NULL,
  member_no INT NOT NULL,
  target VARCHAR(64) NOT NULL,
  database_name VARCHAR(64) NOT NULL,
  state VARCHAR(16) NOT NULL,
  -- It is to get jobs. The transaction that adds them clears this, if it names the latest attempt.
  reserved BOOLEAN NOT NULL,
  attempt INT NOT NULL,
  -- Its jobs are cut over as soon as they are ready.
  cut_over_requested BOOLEAN NOT NULL,
  submission_id CHAR(36),
  -- The job that says most about its state.
  job_id BIGINT,
  error_json MEDIUMTEXT,
  PRIMARY KEY (rollout_id, member_no)
) /* [jooq ignore start] */ ENGINE=InnoDB CHARSET=utf8mb4 COLLATE=utf8mb4_bin /* [jooq ignore stop] */;
CREATE INDEX member_by_state ON ddl_member (rollout_id, state, target, member_no);
CREATE INDEX member_by_reservation ON ddl_member (rollout_id, reserved);

-- The members that a rollout has to look at, because a job of theirs has changed or an operator
-- wants an action on their jobs. The number 0 stands for no member, and only wakes the rollout.
CREATE TABLE ddl_rollout_inbox (
  entry_id BIGINT NOT NULL AUTO_INCREMENT PRIMARY KEY,
  rollout_id BIGINT NOT NULL,
  member_no INT NOT NULL,
  job_action VARCHAR(16),
  actor VARCHAR(128) NOT NULL
) /* [jooq ignore start] */ ENGINE=InnoDB CHARSET=utf8mb4 COLLATE=utf8mb4_bin /* [jooq ignore stop] */;
CREATE INDEX inbox_by_rollout ON ddl_rollout_inbox (rollout_id, entry_id);
