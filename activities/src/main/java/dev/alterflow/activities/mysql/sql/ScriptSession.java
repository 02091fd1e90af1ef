package dev.alterflow.activities.mysql.sql;

import com.google.common.base.Ascii;
import dev.alterflow.activities.mysql.SessionSettings;
import dev.alterflow.activities.mysql.sql.Token.Kind;
import dev.alterflow.api.ErrorCode;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The session that a script builds up with USE and SET, which make no jobs. */
final class ScriptSession {
  private static final int MAX_SAVED_VALUES = 1000;

  private static final Pattern VARIABLE_NAME = Pattern.compile("(global\\.)?\\w{1,64}");

  private static final Set<String> TRANSACTION_WORDS =
      Set.of(
          "ISOLATION",
          "LEVEL",
          "READ",
          "WRITE",
          "COMMITTED",
          "UNCOMMITTED",
          "REPEATABLE",
          "SERIALIZABLE",
          ",");

  private final ScriptServer server;
  private final SystemVariables variables;
  private final Map<String, Supplier<SettingValue>> saved = new HashMap<>();
  private @Nullable String database;
  private Dialect dialect;

  ScriptSession(
      @Nullable String database, SessionSettings initial, int serverVersion, ScriptServer server) {
    this.server = server;
    this.variables = new SystemVariables(initial, server);
    this.database = database;
    this.dialect = Dialect.of(serverVersion, initial.sqlMode());
  }

  @Nullable String database() {
    return database;
  }

  SessionSettings settings() {
    return variables.settings();
  }

  Dialect dialect() {
    return dialect;
  }

  /** Applies USE or SET, ignores BEGIN, COMMIT and table locks, and returns false for all else. */
  boolean apply(Source statement) {
    Cursor cursor = new Cursor(statement);
    if (cursor.accept("USE")) {
      use(cursor);
    } else if (cursor.accept("SET", "TRANSACTION")
        || cursor.accept("SET", "SESSION", "TRANSACTION")) {
      skipCharacteristics(cursor);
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

  /**
   * Takes note of a statement on rows. It may change any user variable that it names, so a later
   * setting must not get the old value. Only after a SET of a constant is the new one known.
   */
  void followUserVariables(Source statement) {
    if (statement.text().indexOf('@') < 0) {
      return;
    }
    for (Cursor cursor = new Cursor(statement); !cursor.atEnd(); ) {
      if (SettingExpression.isUserVariable(cursor.next())) {
        saved.remove(Ascii.toLowerCase(cursor.previous().text()));
      }
    }
    Cursor cursor = new Cursor(statement);
    SessionSettings now = settings();
    if (cursor.accept("SET") && saved.size() < MAX_SAVED_VALUES / 2) {
      String name = Ascii.toLowerCase(cursor.next().text());
      SettingExpression.constantAfterEquals(cursor)
          .ifPresent(text -> saved.put(name, () -> server.evaluate(statement, now, text)));
    }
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

  private static void skipCharacteristics(Cursor cursor) {
    while (TRANSACTION_WORDS.contains(cursor.peek().key())) {
      cursor.next();
    }
  }

  private void set(Cursor cursor) {
    if (cursor.acceptAny("PASSWORD", "ROLE", "DEFAULT", "RESOURCE")) {
      throw cursor.refusal(
          ErrorCode.NOT_DDL,
          "SET "
              + cursor.previous().key()
              + " sets no variable. Send it through the gateway, or with your own client");
    }
    // MySQL works out every value of a SET before it assigns the first.
    Map<String, Optional<SettingValue>> assigned = new LinkedHashMap<>();
    Map<String, SettingValue> saving = new HashMap<>();
    BiConsumer<String, Optional<SettingValue>> assign =
        (variable, value) -> {
          assigned.remove(variable);
          assigned.put(variable, value);
          requireFew(cursor, assigned.size());
        };
    do {
      if (cursor.accept("NAMES")) {
        Optional<SettingValue> name = word(cursor);
        assign.accept(SystemVariables.CLIENT, name);
        assign.accept(SystemVariables.CONNECTION, name);
        if (cursor.accept("COLLATE") && !cursor.accept("DEFAULT")) {
          assign.accept(SystemVariables.COLLATION, word(cursor));
        }
      } else if (cursor.accept("CHARACTER", "SET") || cursor.accept("CHARSET")) {
        assign.accept(SystemVariables.CLIENT, word(cursor));
      } else if (SettingExpression.isUserVariable(cursor.peek())) {
        save(cursor, saving);
      } else {
        String variable = assignable(cursor);
        expectEquals(cursor);
        if (SessionVariables.isIgnored(variable)) {
          skipValue(cursor);
        } else {
          assign.accept(variable, atWord(cursor) ? word(cursor) : Optional.of(value(cursor)));
        }
      }
    } while (cursor.accept(","));
    assigned.forEach((variable, value) -> variables.set(cursor, variable, value.orElse(null)));
    saving.forEach((name, value) -> saved.put(name, () -> value));
    dialect = Dialect.of(dialect.serverVersion(), settings().sqlMode());
  }

  private void save(Cursor cursor, Map<String, SettingValue> saving) {
    String name = Ascii.toLowerCase(cursor.next().text());
    expectEquals(cursor);
    if (!cursor.peek().text().startsWith("@@")) {
      throw cursor.refusal(
          ErrorCode.NOT_DDL,
          "a SET that saves or changes settings cannot also give a user variable another value."
              + " Do that in a SET of its own");
    }
    saving.put(name, value(cursor));
    requireFew(cursor, saved.size() + saving.size());
  }

  private static void requireFew(Cursor cursor, int count) {
    if (count > MAX_SAVED_VALUES) {
      throw cursor.refusal(
          ErrorCode.TOO_LARGE, "a script may have " + MAX_SAVED_VALUES + " variables at most");
    }
  }

  /** Whether the value is a single literal or word, such as ON or InnoDB. */
  private static boolean atWord(Cursor cursor) {
    Token token = cursor.peek();
    boolean plain = token.kind() == Kind.STRING && !token.text().contains("\\");
    return (plain || token.isName() || token.kind() == Kind.NUMBER) && endsAfterOne(cursor);
  }

  private static boolean endsAfterOne(Cursor cursor) {
    return cursor.peek(1).isEnd() || cursor.peek(1).is(",");
  }

  /** Returns nothing for DEFAULT. */
  private static Optional<SettingValue> word(Cursor cursor) {
    if (cursor.atEnd()) {
      throw cursor.unexpected("a value");
    }
    Token token = cursor.next();
    boolean bare =
        token.kind() == Kind.NUMBER || token.is("TRUE") || token.is("FALSE") || token.is("NULL");
    return token.is("DEFAULT")
        ? Optional.empty()
        : Optional.of(checked(cursor, new SettingValue(token.unquoted(), bare)));
  }

  private SettingValue value(Cursor cursor) {
    if (cursor.peek().kind() == Kind.VARIABLE && endsAfterOne(cursor)) {
      return checked(
          cursor,
          SettingExpression.isUserVariable(cursor.peek())
              ? restored(cursor, cursor.next())
              : variables.get(cursor, systemVariable(cursor)));
    }
    String expression = SettingExpression.read(cursor, name -> restored(cursor, name).literal());
    return checked(cursor, server.evaluate(cursor.source(), settings(), expression));
  }

  /** Reads it to its end, or a missing semicolon would swallow the next statement. */
  private static void skipValue(Cursor cursor) {
    if (atWord(cursor)) {
      cursor.next();
    } else {
      SettingExpression.read(cursor, Token::text);
    }
  }

  private static SettingValue checked(Cursor cursor, SettingValue value) {
    if (value.text().length() > SettingValue.MAX_LENGTH) {
      throw cursor.refusal(ErrorCode.SYNTAX_ERROR, "the value is too long for a setting");
    }
    return value;
  }

  private SettingValue restored(Cursor cursor, Token variable) {
    String name = Ascii.toLowerCase(variable.text());
    Supplier<SettingValue> value = saved.get(name);
    if (value == null) {
      throw cursor.refusal(
          ErrorCode.INVALID_REQUEST,
          "the value of "
              + shortened(name)
              + " is not known before the script runs. Write the value itself");
    }
    return value.get();
  }

  private static String assignable(Cursor cursor) {
    String name = systemVariable(cursor);
    if (name.startsWith("global.") && !SessionVariables.isIgnored(name)) {
      throw cursor.refusal(
          ErrorCode.NOT_DDL,
          "SET "
              + name
              + " would change the whole server. Send it through the gateway, or with your own client");
    }
    if (SessionVariables.isUsedUp(name)) {
      throw cursor.refusal(
          ErrorCode.NOT_DDL,
          "SET "
              + name
              + " lasts for one statement on one connection. Write the value where it is used");
    }
    return name;
  }

  /** Returns the name in lower case, after "global." unless it is the session's. */
  private static String systemVariable(Cursor cursor) {
    cursor.acceptAny("SESSION", "LOCAL");
    String scope = cursor.acceptAny("GLOBAL", "PERSIST", "PERSIST_ONLY") ? "global." : "";
    String name = Ascii.toLowerCase(scope + cursor.peek().unquoted()).replace("`", "");
    for (String prefix : List.of("@@", "session.", "local.")) {
      name = name.startsWith(prefix) ? name.substring(prefix.length()) : name;
    }
    name = name.replaceFirst("^persist(_only)?\\.", "global.");
    if (!VARIABLE_NAME.matcher(name).matches()) {
      throw cursor.unexpected("a variable");
    }
    cursor.next();
    return name;
  }

  private static void expectEquals(Cursor cursor) {
    cursor.accept(":");
    cursor.expect("=");
  }

  private static String shortened(String text) {
    return Ascii.truncate(text, NameRules.MAX_LENGTH, "...");
  }
}
