-- about: Two tables cascade into each other. Orphans from before, and those written with checks off, stay.
-- expect: applied
-- @setup
CREATE TABLE team (id INT PRIMARY KEY, captain INT);
CREATE TABLE player (id INT PRIMARY KEY, team_id INT, mentor INT, goals SMALLINT NOT NULL,
  CONSTRAINT player_team FOREIGN KEY (team_id) REFERENCES team (id) ON DELETE CASCADE,
  CONSTRAINT player_mentor FOREIGN KEY (mentor) REFERENCES player (id) ON DELETE SET NULL);
ALTER TABLE team ADD CONSTRAINT team_captain FOREIGN KEY (captain) REFERENCES player (id) ON DELETE CASCADE;
SET foreign_key_checks = 0;
INSERT INTO team SELECT n, ELT(n % 6, n + 1, NULL, n + 1, NULL, n - 1) FROM util.seq WHERE n <= 100;
INSERT INTO player SELECT n, 1 + n % 110, n + 7, 0 FROM util.seq WHERE n <= 330;
SET foreign_key_checks = 1;
-- @writes
SET @a = 1 + @i * 41 % 331, @b = 1 + @i * 13 % 400;
DELETE FROM player WHERE id = @a AND id % 4 = 1;
SET foreign_key_checks = 0;
DELETE FROM team WHERE id = @b AND id % 10 = 0;
INSERT INTO player VALUES (1000 + @i, @b, NULL, 1);
SET foreign_key_checks = 1;
-- @late
INSERT INTO team VALUES (105, NULL);
DELETE FROM team WHERE id IN (7, 105);
-- @alter
ALTER TABLE player MODIFY goals INT NOT NULL;
