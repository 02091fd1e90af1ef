-- Finds the job that reverted a given one.
CREATE INDEX statement_by_revert ON ddl_statement (revert_of);

-- Finds the jobs that were submitted in a range of dates.
CREATE INDEX statement_by_time ON ddl_statement (created_at);
