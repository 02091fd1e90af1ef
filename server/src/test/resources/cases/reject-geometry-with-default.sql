-- about: MySQL adds no NOT NULL geometry to a table that has rows, even with a default.
-- expect: rejected
-- @setup
CREATE TABLE depot (id INT PRIMARY KEY, bays INT NOT NULL);
INSERT INTO depot SELECT n, 0 FROM util.seq WHERE n <= 100;
-- @writes
UPDATE depot SET bays = bays + 1 WHERE id = 1 + @i * 17 % 100;
-- @alter
ALTER TABLE depot ADD site POINT NOT NULL DEFAULT (POINT(0, 0));
