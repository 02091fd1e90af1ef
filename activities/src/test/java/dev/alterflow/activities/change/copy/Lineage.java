package dev.alterflow.activities.change.copy;

import static com.google.common.collect.ImmutableList.toImmutableList;

import com.google.common.collect.ImmutableList;
import java.util.List;
import java.util.Random;
import java.util.regex.Pattern;

/**
 * Tables whose changes cascade into a table {@code t}, and random writes to all of them. In a
 * write, each {@code ?} becomes a small number, so that the same keys come and go again and again.
 */
enum Lineage {
  CHAIN(
      """
      CREATE TABLE g (id INT PRIMARY KEY)
      CREATE TABLE p (id INT PRIMARY KEY, g INT, FOREIGN KEY (g) REFERENCES g (id) ON DELETE CASCADE ON UPDATE SET NULL)
      CREATE TABLE t (id INT PRIMARY KEY, p INT, q INT, n INT, FOREIGN KEY (p) REFERENCES p (id) ON DELETE CASCADE ON UPDATE CASCADE, FOREIGN KEY (q) REFERENCES p (id) ON DELETE SET NULL ON UPDATE SET NULL)
      """,
      """
      INSERT INTO g VALUES (?), (?)
      INSERT INTO p VALUES (?, ?), (?, ?), (?, ?)
      INSERT INTO t SELECT id + ? * 10, id, IF(? > 3, id, NULL), ? FROM p
      """,
      """
      DELETE FROM g WHERE id = ?
      REPLACE INTO g VALUES (?)
      UPDATE IGNORE g SET id = ? WHERE id = ?
      UPDATE IGNORE p SET g = ? WHERE id = ?
      UPDATE IGNORE p SET id = ? WHERE id = ?
      UPDATE IGNORE t SET p = ?, n = n + 1 WHERE id % 10 = ?
      """),
  INTO_THE_KEY(
      """
      CREATE TABLE g (id INT PRIMARY KEY)
      CREATE TABLE h (id INT PRIMARY KEY, code VARCHAR(4) NOT NULL UNIQUE)
      CREATE TABLE p (g INT, k ENUM('a','b','c','d','e','f'), PRIMARY KEY (k, g), FOREIGN KEY (g) REFERENCES g (id) ON DELETE CASCADE ON UPDATE CASCADE)
      CREATE TABLE t (h VARCHAR(4), k ENUM('a','b','c','d','e','f'), g INT, n INT, PRIMARY KEY (h, k, g), FOREIGN KEY (k, g) REFERENCES p (k, g) ON DELETE CASCADE ON UPDATE CASCADE, FOREIGN KEY (h) REFERENCES h (code) ON DELETE CASCADE ON UPDATE CASCADE)
      """,
      """
      INSERT INTO g VALUES (?)
      INSERT INTO h VALUES (?, 'x?')
      INSERT INTO p VALUES (?, ?), (?, ?), (?, ?)
      INSERT INTO t SELECT code, k, g, ? FROM p, h WHERE (g + h.id) % 3 = ? % 3
      """,
      """
      DELETE FROM g WHERE id = ?
      DELETE FROM h WHERE id = ?
      UPDATE IGNORE g SET id = ? WHERE id = ?
      UPDATE IGNORE g SET id = IF(id > 6, id - 6, id + 6) WHERE id % 6 = ? - 1
      UPDATE IGNORE h SET code = IF(? > 3, 'X?', 'x?') WHERE id = ?
      UPDATE IGNORE p SET k = ? WHERE g = ?
      UPDATE t SET n = n + 1 WHERE g = ?
      """),
  ITSELF(
      """
      CREATE TABLE t (id INT PRIMARY KEY, up INT, friend INT, n INT, FOREIGN KEY (up) REFERENCES t (id) ON DELETE CASCADE, FOREIGN KEY (friend) REFERENCES t (id) ON DELETE SET NULL)
      """,
      """
      INSERT INTO t VALUES (?, NULL, NULL, ?)
      INSERT INTO t SELECT id * 10 + ?, id, IF(? > 3, ?, NULL), ? FROM t WHERE id < 1000 ORDER BY id % 7 = ? LIMIT 8
      """,
      """
      DELETE IGNORE FROM t WHERE id = ?
      DELETE IGNORE FROM t WHERE id = ??
      UPDATE IGNORE t SET up = ? WHERE id = ??
      UPDATE IGNORE t SET up = ?? WHERE id = ?
      UPDATE t SET n = n + 1 WHERE id % 10 = ?
      """),
  CYCLE(
      """
      CREATE TABLE p (id INT PRIMARY KEY, t INT)
      CREATE TABLE t (id INT PRIMARY KEY, p INT, n INT, FOREIGN KEY (p) REFERENCES p (id) ON DELETE CASCADE ON UPDATE CASCADE)
      ALTER TABLE p ADD FOREIGN KEY (t) REFERENCES t (id) ON DELETE CASCADE
      """,
      """
      INSERT INTO p VALUES (?, NULL), (??, ?), (??, ??)
      INSERT INTO t VALUES (?, ?, ?), (??, ?, ?), (??, ??, ?), (??, ??, ?)
      """,
      """
      DELETE IGNORE FROM t WHERE id = ?
      DELETE IGNORE FROM p WHERE id = ?
      UPDATE IGNORE p SET t = ? WHERE id = ?
      UPDATE IGNORE p SET id = ?? WHERE id = ?
      UPDATE IGNORE t SET p = ?, n = n + 1 WHERE id = ??
      """);

  private static final int VALUES = 6;

  final ImmutableList<String> tables;
  private final ImmutableList<String> inserts;
  private final ImmutableList<String> changes;

  Lineage(String tables, String inserts, String changes) {
    this.tables = tables.lines().collect(toImmutableList());
    this.inserts =
        inserts
            .lines()
            .map(sql -> sql.replace("INSERT", "INSERT IGNORE"))
            .collect(toImmutableList());
    this.changes = changes.lines().collect(toImmutableList());
  }

  String insert(Random random) {
    return pick(inserts, random);
  }

  String write(Random random) {
    return pick(random.nextBoolean() ? inserts : changes, random);
  }

  private static String pick(List<String> statements, Random random) {
    return Pattern.compile("\\?")
        .matcher(statements.get(random.nextInt(statements.size())))
        .replaceAll(mark -> Integer.toString(1 + random.nextInt(VALUES)));
  }
}
