-- Add a column, fill it in short chunks, and require it. MySQL itself ignores the hint.
ALTER TABLE customers ADD domain VARCHAR(80);
UPDATE /*+ BATCHED */ customers SET domain = SUBSTRING_INDEX(email, '@', -1) WHERE domain IS NULL;
ALTER TABLE customers MODIFY domain VARCHAR(80) NOT NULL;
