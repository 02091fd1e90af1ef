-- Submissions to a target take this lock one at a time, and query the target under it. It is apart
-- from ddl_target, so that pausing, cancelling and scheduling never wait for those queries.
CREATE TABLE ddl_submission_lock (
  target VARCHAR(64) NOT NULL PRIMARY KEY
) /* [jooq ignore start] */ ENGINE=InnoDB CHARSET=utf8mb4 COLLATE=utf8mb4_bin /* [jooq ignore stop] */;

-- The databases that were changed under an idempotency key.
CREATE TABLE ddl_database (
  target VARCHAR(64) NOT NULL,
  name VARCHAR(64) NOT NULL,
  -- Jobs up to this id ran in a database of this name that was then dropped outside Alterflow.
  dropped_after BIGINT NOT NULL,
  PRIMARY KEY (target, name)
) /* [jooq ignore start] */ ENGINE=InnoDB CHARSET=utf8mb4 COLLATE=utf8mb4_bin /* [jooq ignore stop] */;
CREATE INDEX object_by_database ON ddl_object (database_name, job_id);

-- How the server of each target is recognised.
CREATE TABLE ddl_server (
  target VARCHAR(64) NOT NULL PRIMARY KEY,
  -- A random value that the server holds too, in _alterflow.target_mark, once "marked" is true.
  mark CHAR(36) NOT NULL,
  marked BOOLEAN NOT NULL,
  -- The server's ledger should have every job with a higher schema version.
  ledger_since BIGINT NOT NULL,
  -- The highest job id that the server remembered when the metadata was found to be behind it.
  highest_job_id BIGINT NOT NULL,
  -- Set while the target's address leads to a server without the mark.
  problem_json TEXT
) /* [jooq ignore start] */ ENGINE=InnoDB CHARSET=utf8mb4 COLLATE=utf8mb4_bin /* [jooq ignore stop] */;

-- Finished jobs that have yet to be written to the ledger on their target.
CREATE TABLE ddl_unrecorded (
  target VARCHAR(64) NOT NULL,
  job_id BIGINT NOT NULL,
  PRIMARY KEY (target, job_id)
) /* [jooq ignore start] */ ENGINE=InnoDB CHARSET=utf8mb4 COLLATE=utf8mb4_bin /* [jooq ignore stop] */;

-- Jobs that are done, but whose change the target lost in a failover or a restore.
CREATE TABLE ddl_lost (
  job_id BIGINT NOT NULL PRIMARY KEY,
  target VARCHAR(64) NOT NULL,
  acknowledged BOOLEAN NOT NULL
) /* [jooq ignore start] */ ENGINE=InnoDB CHARSET=utf8mb4 COLLATE=utf8mb4_bin /* [jooq ignore stop] */;

ALTER TABLE ddl_history ADD COLUMN had_workflow BOOLEAN NOT NULL DEFAULT TRUE;
