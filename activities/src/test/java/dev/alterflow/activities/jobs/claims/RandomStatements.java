package dev.alterflow.activities.jobs.claims;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.Random;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Draws statements over so few names that they often meet. Many fail, on purpose. */
final class RandomStatements {
  static final List<String> SCHEMAS = List.of("order_a", "order_b");

  /** Each theme has its own forms; a letter in braces stands for a name, drawn anew each time. */
  enum Theme {
    FOREIGN_KEYS(
        "CREATE TABLE {t} (id INT PRIMARY KEY, r INT, FOREIGN KEY (r) REFERENCES {t} (id))",
        "ALTER TABLE {t} ADD FOREIGN KEY (r) REFERENCES {t} (id)",
        "SET foreign_key_checks = 0; ALTER TABLE {t} ADD FOREIGN KEY (r) REFERENCES {t} (id)",
        "SET foreign_key_checks = 0; DROP TABLE {t}",
        "ALTER TABLE {t} DROP COLUMN r",
        "ALTER TABLE {t} RENAME COLUMN id TO id2",
        "TRUNCATE {t}"),
    CONSTRAINT_NAMES(
        "ALTER TABLE {t} ADD CONSTRAINT {c} CHECK (r > 0)",
        "ALTER TABLE {t} ADD CONSTRAINT {c} CHECK (r > 1)",
        "ALTER TABLE {t} ADD CHECK (r > 0)",
        "ALTER TABLE {t} DROP CHECK {c}",
        "ALTER TABLE {t} ADD CONSTRAINT {f} FOREIGN KEY (id) REFERENCES {t} (id)",
        "ALTER TABLE {t} ADD FOREIGN KEY (id) REFERENCES {t} (id)",
        "ALTER TABLE {t} DROP FOREIGN KEY {f}",
        "CREATE TABLE {t} LIKE {t}"),
    VIEWS(
        "CREATE OR REPLACE VIEW {v} AS SELECT r FROM {t}",
        "CREATE OR REPLACE VIEW {v} AS SELECT * FROM {v}",
        "CREATE OR REPLACE VIEW {v} AS SELECT r FROM {v}",
        "CREATE OR REPLACE VIEW {v} AS SELECT {s}.{p}() r",
        "RENAME TABLE {v} TO {v}",
        "DROP VIEW {v}",
        "ALTER TABLE {t} DROP COLUMN r",
        "CREATE FUNCTION {s}.{p}() RETURNS INT NO SQL RETURN {n}",
        "DROP FUNCTION {s}.{p}"),
    PROGRAMS(
        "USE {s}; CREATE TRIGGER {p} AFTER INSERT ON {u} FOR EACH ROW DO {n}",
        "USE {s}; CREATE TRIGGER {p} AFTER INSERT ON {u} FOR EACH ROW DO {n}",
        "USE {s}; CREATE TRIGGER {p} AFTER INSERT ON {u} FOR EACH ROW PRECEDES {p} DO {n}",
        "DROP TRIGGER {s}.{p}",
        "CREATE PROCEDURE {s}.{p}() DO {n}",
        "DROP PROCEDURE {s}.{p}",
        "CREATE EVENT {s}.{p} ON SCHEDULE EVERY 1 DAY DISABLE DO DO {n}",
        "ALTER EVENT {s}.{p} RENAME TO {s}.{p}");

    private final String forms;

    Theme(String... forms) {
      this.forms = String.join("\n", forms);
    }
  }

  private static final List<String> TABLE_FORMS =
      List.of(
          "CREATE TABLE {t} (id INT PRIMARY KEY, r INT, m{n} INT)",
          "CREATE TABLE {t} (id INT PRIMARY KEY, r INT, m{n} TEXT)",
          "DROP TABLE {t}",
          "DROP TABLE {t}",
          "RENAME TABLE {t} TO {t}",
          "RENAME TABLE {t} TO {s}.spare, {t} TO {t}",
          "ALTER TABLE {t} RENAME TO {t}");
  private static final List<String> SCHEMA_FORMS =
      List.of("DROP DATABASE {s}", "ALTER DATABASE {s} COLLATE latin1_bin");
  private static final Pattern PLACE = Pattern.compile("\\{(\\w)}");

  private final Random random;
  private final List<String> forms;

  RandomStatements(Random random, Theme theme) {
    this.random = random;
    this.forms = Stream.concat(TABLE_FORMS.stream(), theme.forms.lines()).toList();
  }

  /** Returns a script that makes the schemas, with most of their tables. */
  static String start() {
    return SCHEMAS.stream().map(RandomStatements::create).collect(joining());
  }

  /** Returns a short script. */
  String next() {
    if (random.nextInt(40) == 0) {
      String schema = pick(SCHEMAS);
      return pick(SCHEMA_FORMS).replace("{s}", schema) + ";" + create(schema);
    }
    return PLACE.matcher(pick(forms)).replaceAll(place -> name(place.group(1))) + ";";
  }

  private static String create(String schema) {
    return """
        CREATE DATABASE %1$s;
        CREATE TABLE %1$s.t0 (id INT PRIMARY KEY, r INT);
        CREATE TABLE %1$s.t1 (id INT PRIMARY KEY, r INT);
        """
        .formatted(schema);
  }

  private String name(String kind) {
    return switch (kind) {
      case "s" -> pick(SCHEMAS);
      case "u" -> "t" + random.nextInt(4);
      case "t" -> name("s") + "." + name("u");
      case "v" -> name("s") + ".v" + random.nextInt(2);
      case "p" -> pick(List.of("pe", "PÉ", "q"));
      case "c" -> pick(List.of("c", "C", "t0_chk_1", "T2_chk_1"));
      case "f" -> pick(List.of("f", "F", "t0_ibfk_1", "t2_ibfk_1"));
      default -> String.valueOf(random.nextInt(1000));
    };
  }

  private String pick(List<String> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}
