-- about: Deletes reach the table through two others, and a renamed code rewrites its primary key through one.
-- expect: applied
-- @setup
CREATE TABLE owner (id INT PRIMARY KEY);
CREATE TABLE library (code VARCHAR(12) PRIMARY KEY, owner_id INT NOT NULL,
  FOREIGN KEY (owner_id) REFERENCES owner (id) ON DELETE CASCADE);
CREATE TABLE shelf (library VARCHAR(12), nr INT, PRIMARY KEY (library, nr),
  FOREIGN KEY (library) REFERENCES library (code) ON DELETE CASCADE ON UPDATE CASCADE);
CREATE TABLE book (slot INT, library VARCHAR(12), shelf INT, pages SMALLINT NOT NULL,
  PRIMARY KEY (slot, library, shelf),
  FOREIGN KEY (library, shelf) REFERENCES shelf (library, nr) ON DELETE CASCADE ON UPDATE CASCADE);
INSERT INTO owner SELECT n FROM util.seq WHERE n <= 80;
INSERT INTO library SELECT CONCAT('lib', id), id FROM owner;
INSERT INTO shelf SELECT code, n FROM library, util.seq WHERE n <= 2;
INSERT INTO book SELECT n, library, nr, 100 + n FROM shelf, util.seq WHERE n <= 2;
-- @writes
SET @a = 1 + @i * 17 % 80, @b = 1 + @i * 29 % 160;
UPDATE library SET code = CONCAT('new', @i) WHERE owner_id = @a;
INSERT INTO book SELECT 10 + @i, library, nr, 7 FROM shelf WHERE library = CONCAT('new', @i);
DELETE FROM owner WHERE id = @b AND id % 3 = 0;
-- @late
UPDATE library SET code = UPPER(code) WHERE owner_id % 2 = 0;
DELETE FROM owner WHERE id % 5 = 0;
-- @alter
ALTER TABLE book MODIFY pages INT NOT NULL;
