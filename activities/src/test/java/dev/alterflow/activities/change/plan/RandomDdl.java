package dev.alterflow.activities.change.plan;

import java.util.List;
import java.util.Random;
import java.util.stream.Stream;

/** Draws statements on a few tables that get in each other's way. Many of them fail. */
final class RandomDdl {
  private static final List<String> FORMS =
      List.of(
          "CREATE TABLE {t} (id INT PRIMARY KEY, ref INT, s VARCHAR(9))",
          "CREATE TABLE {t} (id INT PRIMARY KEY, ref INT, s VARCHAR(9), c0 INT CHECK (c0 > 0))",
          "CREATE TABLE {t} (id INT PRIMARY KEY, ref INT, s VARCHAR(9), FOREIGN KEY (ref) REFERENCES {u} (id))",
          "CREATE TABLE {t} LIKE {u}",
          "DROP TABLE {t}",
          "TRUNCATE TABLE {t}",
          "RENAME TABLE {t} TO {u}",
          "RENAME TABLE {t} TO {s}.tmp, {u} TO {t}, {s}.tmp TO {u}",
          "ALTER TABLE {t} RENAME TO {u}",
          "ALTER TABLE {t} ADD COLUMN {c} INT",
          "ALTER TABLE {t} DROP COLUMN {c}",
          "ALTER TABLE {t} MODIFY {c} BIGINT",
          "ALTER TABLE {t} ADD INDEX (s)",
          "ALTER TABLE {t} ADD INDEX (ref, s)",
          "ALTER TABLE {t} DROP FOREIGN KEY fk{n}",
          "ALTER TABLE {t} ADD CONSTRAINT fk{n} FOREIGN KEY (ref) REFERENCES {u} (id)",
          "ALTER DATABASE {s} COLLATE latin1_bin");
  private static final List<String> COLUMNS = List.of("c0", "c0", "ref", "id");

  private final Random random;
  private final List<String> schemas;

  RandomDdl(long seed, List<String> schemas) {
    this.random = new Random(seed);
    this.schemas = schemas;
  }

  List<String> next(int count) {
    return Stream.generate(this::next).limit(count).toList();
  }

  private String next() {
    return any(FORMS)
        .replace("{t}", table())
        .replace("{u}", table())
        .replace("{s}", any(schemas))
        .replace("{c}", any(COLUMNS))
        .replace("{n}", Integer.toString(random.nextInt(2)));
  }

  private String table() {
    return any(schemas) + ".t" + random.nextInt(3);
  }

  private String any(List<String> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}
