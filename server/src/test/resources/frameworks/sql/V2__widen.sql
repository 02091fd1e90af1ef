-- The UPDATE holds the table until the ALTER commits it.
UPDATE post SET views = views + 1000 WHERE id = 1;
ALTER TABLE post MODIFY views BIGINT NOT NULL;
ALTER TABLE author ADD bio VARCHAR(80) NOT NULL DEFAULT 'café; closed';
