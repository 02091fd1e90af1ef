package dev.alterflow.activities.mysql.sql;

import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Ascii;
import dev.alterflow.activities.mysql.SessionSettings;
import dev.alterflow.activities.mysql.sql.Token.Kind;
import dev.alterflow.api.ErrorCode;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The session that a script builds up with USE and SET, none of which reaches the server. */
final class ScriptSession {
  private static final String SQL_MODE = "sql_mode";
  private static final String TIME_ZONE = "time_zone";
  private static final String FOREIGN_KEY_CHECKS = "foreign_key_checks";
  private static final String CLIENT = "character_set_client";
  private static final String CONNECTION = "character_set_connection";
  private static final String COLLATION = "collation_connection";

  /** What dumps set besides. None changes what a schema change means. */
  private static final Set<String> IGNORED =
      Set.of(
          "character_set_results",
          "unique_checks",
          "sql_notes",
          "sql_log_bin",
          "autocommit",
          "global.gtid_purged");

  /** Twice the length of all SQL modes together. */
  private static final int MAX_VALUE_LENGTH = 1024;

  private static final int MAX_SAVED_VALUES = 1000;

  private final Map<String, String> defaults;
  private final Map<String, String> variables;
  private final Map<String, String> saved = new HashMap<>();
  private @Nullable String database;
  private SessionSettings settings;
  private Dialect dialect;

  ScriptSession(@Nullable String database, SessionSettings initial, int serverVersion) {
    String client = requireNonNullElse(initial.characterSet(), CharacterSets.DEFAULT);
    String collation = initial.collation();
    this.defaults =
        Map.of(
            SQL_MODE,
            initial.sqlMode(),
            TIME_ZONE,
            initial.timeZone(),
            FOREIGN_KEY_CHECKS,
            initial.foreignKeyChecks() ? "1" : "0",
            CLIENT,
            client,
            COLLATION,
            collation != null ? collation : CharacterSets.defaultCollation(client));
    this.variables = new HashMap<>(defaults);
    this.database = database;
    this.settings = initial;
    this.dialect = Dialect.of(serverVersion, initial.sqlMode());
  }

  @Nullable String database() {
    return database;
  }

  SessionSettings settings() {
    return settings;
  }

  Dialect dialect() {
    return dialect;
  }

  /** Applies USE or SET, ignores BEGIN, COMMIT and table locks, and returns false for all else. */
  boolean apply(Source statement) {
    Cursor cursor = new Cursor(statement);
    if (cursor.accept("USE")) {
      use(cursor);
    } else if (cursor.accept("SET")) {
      set(cursor);
    } else if (cursor.acceptAny("BEGIN", "COMMIT")) {
      cursor.accept("WORK");
    } else if (cursor.accept("LOCK", "TABLES") || cursor.accept("LOCK", "TABLE")) {
      skipLocks(cursor);
    } else if (!cursor.accept("START", "TRANSACTION")
        && !cursor.accept("UNLOCK", "TABLES")
        && !cursor.accept("UNLOCK", "TABLE")) {
      return false;
    }
    cursor.expectEnd();
    return true;
  }

  /** The client takes a name such as my-shop without quotes. */
  private void use(Cursor cursor) {
    if (cursor.atEnd()) {
      throw cursor.unexpected("a database");
    }
    StringBuilder name = new StringBuilder(cursor.next().unquoted());
    while (!cursor.atEnd() && cursor.peek().start() == cursor.previous().end()) {
      name.append(cursor.next().text());
    }
    database = cursor.checked(name.toString());
  }

  /** Reads them to the end, or a missing semicolon would swallow the next statement. */
  private static void skipLocks(Cursor cursor) {
    do {
      while (!cursor.acceptAny("READ", "WRITE")) {
        if (cursor.next().isEnd()) {
          throw cursor.unexpected("READ or WRITE");
        }
      }
      cursor.accept("LOCAL");
    } while (cursor.accept(","));
  }

  private void set(Cursor cursor) {
    // MySQL works out every value of a SET before it assigns the first.
    Map<String, String> assigned = new HashMap<>();
    Map<String, String> saving = new HashMap<>();
    do {
      if (cursor.accept("NAMES")) {
        String name = characterSet(cursor, value(cursor, CLIENT));
        assigned.put(CLIENT, name);
        assigned.put(COLLATION, CharacterSets.defaultCollation(name));
        if (cursor.accept("COLLATE") && !cursor.accept("DEFAULT")) {
          assign(cursor, COLLATION, assigned);
        }
      } else if (cursor.accept("CHARACTER", "SET") || cursor.accept("CHARSET")) {
        assign(cursor, CLIENT, assigned);
      } else if (isUserVariable(cursor.peek())) {
        save(cursor, saving);
      } else {
        String variable = systemVariable(cursor);
        expectEquals(cursor);
        assign(cursor, variable, assigned);
      }
    } while (cursor.accept(","));
    variables.putAll(assigned);
    saved.putAll(saving);
    refreshSettings();
  }

  private void save(Cursor cursor, Map<String, String> saving) {
    String name = Ascii.toLowerCase(cursor.next().text());
    expectEquals(cursor);
    if (!cursor.peek().text().startsWith("@@")) {
      throw cursor.refusal(
          ErrorCode.NOT_DDL,
          "a user variable may only save a setting, as in SET @old = @@sql_mode."
              + " Write its value where it is used");
    }
    saving.put(name, current(variables, systemVariable(cursor)));
    if (saved.size() + saving.size() > MAX_SAVED_VALUES) {
      throw cursor.refusal(
          ErrorCode.TOO_LARGE, "a script may have " + MAX_SAVED_VALUES + " user variables at most");
    }
  }

  private void assign(Cursor cursor, String variable, Map<String, String> assigned) {
    String value = value(cursor, variable);
    switch (variable) {
      case SQL_MODE -> assigned.put(variable, value.equals("0") ? "" : modes(cursor, value));
      case TIME_ZONE -> assigned.put(variable, value);
      case FOREIGN_KEY_CHECKS -> assigned.put(variable, flag(cursor, value));
      case CLIENT -> assigned.put(variable, characterSet(cursor, value));
      case CONNECTION ->
          assigned.put(COLLATION, CharacterSets.defaultCollation(characterSet(cursor, value)));
      case COLLATION -> {
        characterSet(cursor, CharacterSets.ofCollation(value));
        assigned.put(variable, Ascii.toLowerCase(value));
      }
      default -> {}
    }
  }

  private String value(Cursor cursor, String variable) {
    StringBuilder value = new StringBuilder();
    Token token = cursor.peek();
    if (cursor.accept("DEFAULT")) {
      value.append(current(defaults, variable));
    } else if (cursor.accept("CONCAT", "(")) {
      do {
        value.append(value(cursor, variable));
      } while (value.length() <= MAX_VALUE_LENGTH && cursor.accept(","));
      cursor.expect(")");
    } else if (isUserVariable(token)) {
      value.append(restored(cursor));
    } else if (token.kind() == Kind.VARIABLE) {
      value.append(current(variables, systemVariable(cursor)));
    } else if (token.kind() == Kind.STRING) {
      while (cursor.peek().kind() == Kind.STRING) {
        value.append(cursor.next().unquoted());
      }
    } else if ((token.isName() && !cursor.peek(1).is("(")) || token.kind() == Kind.NUMBER) {
      value.append(cursor.next().unquoted());
    } else if (token.isEnd()) {
      throw cursor.unexpected("a value");
    } else {
      throw cursor.refusal(
          ErrorCode.NOT_DDL, "SET cannot work out this expression. Write the value itself");
    }
    if (value.length() > MAX_VALUE_LENGTH && !IGNORED.contains(variable)) {
      throw cursor.refusal(ErrorCode.SYNTAX_ERROR, "the value is too long for " + variable);
    }
    return value.toString();
  }

  private String restored(Cursor cursor) {
    String name = Ascii.toLowerCase(cursor.next().text());
    String value = saved.get(name);
    if (value == null) {
      throw cursor.refusal(
          ErrorCode.INVALID_REQUEST,
          "no earlier SET gives " + shortened(name) + " a value. Save a setting in it first");
    }
    return value;
  }

  private String systemVariable(Cursor cursor) {
    cursor.acceptAny("SESSION", "LOCAL");
    String scope = cursor.acceptAny("GLOBAL", "PERSIST") ? cursor.previous().key() + "." : "";
    if (!cursor.peek().isName() && cursor.peek().kind() != Kind.VARIABLE) {
      throw cursor.unexpected("a variable");
    }
    String name = Ascii.toLowerCase(scope + cursor.next().unquoted());
    for (String prefix : List.of("@@", "session.", "local.")) {
      name = name.startsWith(prefix) ? name.substring(prefix.length()) : name;
    }
    if (!defaults.containsKey(name) && !name.equals(CONNECTION) && !IGNORED.contains(name)) {
      throw cursor.refusal(
          ErrorCode.NOT_DDL,
          "SET "
              + shortened(name)
              + " is not a schema change. A script may set foreign_key_checks, sql_mode, time_zone"
              + " and its character set; remove this line");
    }
    return name;
  }

  private void refreshSettings() {
    String client = current(variables, CLIENT);
    String collation = current(variables, COLLATION);
    String sqlMode = current(variables, SQL_MODE);
    if (!sqlMode.equals(settings.sqlMode())) {
      dialect = Dialect.of(dialect.serverVersion(), sqlMode);
    }
    settings =
        new SessionSettings(
            sqlMode,
            current(variables, TIME_ZONE),
            current(variables, FOREIGN_KEY_CHECKS).equals("1"),
            client.equals(CharacterSets.DEFAULT) ? null : client,
            collation.equals(CharacterSets.defaultCollation(client)) ? null : collation);
  }

  private static String current(Map<String, String> values, String variable) {
    return variable.equals(CONNECTION)
        ? CharacterSets.ofCollation(current(values, COLLATION))
        : values.getOrDefault(variable, "");
  }

  /** A mode given as a number could switch on ANSI_QUOTES without the lexer knowing. */
  private static String modes(Cursor cursor, String value) {
    if (!value.isEmpty() && Character.isDigit(value.charAt(0))) {
      throw cursor.refusal(ErrorCode.SYNTAX_ERROR, "give sql_mode as names, not as a number");
    }
    return value;
  }

  private static String flag(Cursor cursor, String value) {
    return switch (Ascii.toUpperCase(value)) {
      case "1", "ON", "TRUE" -> "1";
      case "0", "OFF", "FALSE" -> "0";
      default -> throw cursor.refusal(ErrorCode.SYNTAX_ERROR, "foreign_key_checks takes 0 or 1");
    };
  }

  private static String characterSet(Cursor cursor, String value) {
    String name = Ascii.toLowerCase(value);
    if (!CharacterSets.exists(name)) {
      throw cursor.refusal(
          ErrorCode.SYNTAX_ERROR, "MySQL has no character set '" + shortened(value) + "'");
    }
    return name;
  }

  private static boolean isUserVariable(Token token) {
    return token.kind() == Kind.VARIABLE && !token.text().startsWith("@@");
  }

  private static void expectEquals(Cursor cursor) {
    cursor.accept(":");
    cursor.expect("=");
  }

  private static String shortened(String text) {
    return Ascii.truncate(text, NameRules.MAX_LENGTH, "...");
  }
}
