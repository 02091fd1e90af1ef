-- The failed or cancelled job whose place this one takes. Both belong to the same submission.
ALTER TABLE ddl_statement ADD COLUMN retry_of BIGINT;
CREATE INDEX statement_by_retry ON ddl_statement (retry_of);
