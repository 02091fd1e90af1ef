-- A plan now says which kind of change it is, and has its summary in a record of its own.
-- Each statement is safe to run again.

/* [jooq ignore start] */
UPDATE ddl_job j JOIN ddl_statement s USING (job_id)
SET j.plan_json = JSON_SET(j.plan_json,
  '$.kind', CASE
    WHEN s.revert_of IS NOT NULL THEN IF(j.method = 'copy', 'reverse-copy', 'restore')
    WHEN j.method = 'copy' THEN 'copy'
    WHEN JSON_LENGTH(j.plan_json, '$.setAside') > 0 THEN 'set-aside'
    ELSE 'native' END,
  '$.tables', j.plan_json->'$.setAside',
  '$.summary', JSON_OBJECT(
    'method', j.plan_json->'$.method',
    'reason', j.plan_json->'$.reason',
    'rowsEstimated', j.plan_json->'$.rowsEstimated',
    'extraBytes', j.plan_json->'$.extraBytes',
    'warnings', j.plan_json->'$.warnings'))
WHERE NOT JSON_CONTAINS_PATH(j.plan_json, 'one', '$.kind');

UPDATE ddl_history j JOIN ddl_statement s USING (job_id)
SET j.plan_json = JSON_SET(j.plan_json,
  '$.kind', CASE
    WHEN s.revert_of IS NOT NULL THEN IF(j.method = 'copy', 'reverse-copy', 'restore')
    WHEN j.method = 'copy' THEN 'copy'
    WHEN JSON_LENGTH(j.plan_json, '$.setAside') > 0 THEN 'set-aside'
    ELSE 'native' END,
  '$.tables', j.plan_json->'$.setAside',
  '$.summary', JSON_OBJECT(
    'method', j.plan_json->'$.method',
    'reason', j.plan_json->'$.reason',
    'rowsEstimated', j.plan_json->'$.rowsEstimated',
    'extraBytes', j.plan_json->'$.extraBytes',
    'warnings', j.plan_json->'$.warnings'))
WHERE NOT JSON_CONTAINS_PATH(j.plan_json, 'one', '$.kind');

-- The reconciler looks at these jobs first, and replaces their workflows with the new type.
UPDATE ddl_job SET wake_at = UTC_TIMESTAMP(3) WHERE workflow_started;
/* [jooq ignore stop] */
