package dev.alterflow.activities.mysql.sql;

import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Ascii;
import dev.alterflow.activities.mysql.SessionSettings;
import dev.alterflow.api.ErrorCode;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The session variables of a script. Those that decide how it is read are followed here, since a
 * dump sets them around every object. The target checks and normalizes the others.
 */
final class SystemVariables {
  static final String CLIENT = "character_set_client";
  static final String CONNECTION = "character_set_connection";
  static final String COLLATION = "collation_connection";

  private static final String SQL_MODE = "sql_mode";
  private static final String TIME_ZONE = "time_zone";
  private static final String FOREIGN_KEY_CHECKS = "foreign_key_checks";

  /** They are stored with every job, in a column of 64 KiB. */
  private static final int MAX_OTHERS_LENGTH = 16_000;

  private final ScriptServer server;
  private final SessionSettings initial;
  private final Map<String, String> defaults;
  private final Map<String, String> followed;
  private final Map<String, String> others;
  private SessionSettings settings;

  SystemVariables(SessionSettings initial, ScriptServer server) {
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
    this.followed = new HashMap<>(defaults);
    this.others = new LinkedHashMap<>(initial.variables());
    this.server = server;
    this.initial = initial;
    this.settings = initial;
  }

  SessionSettings settings() {
    return settings;
  }

  SettingValue get(Cursor at, String name) {
    return isFollowed(name)
        ? new SettingValue(valueIn(followed, name), name.equals(FOREIGN_KEY_CHECKS))
        : server.evaluate(at.source(), settings, "@@" + name);
  }

  /** Sets a variable that is not ignored. A null value stands for DEFAULT. */
  void set(Cursor at, String name, @Nullable SettingValue value) {
    if (isFollowed(name)) {
      follow(at, name, value == null ? valueIn(defaults, name) : value.text());
    } else {
      passOn(at, name, value);
    }
    String client = valueIn(followed, CLIENT);
    String collation = valueIn(followed, COLLATION);
    settings =
        new SessionSettings(
            valueIn(followed, SQL_MODE),
            valueIn(followed, TIME_ZONE),
            valueIn(followed, FOREIGN_KEY_CHECKS).equals("1"),
            client.equals(CharacterSets.DEFAULT) ? null : client,
            collation.equals(CharacterSets.defaultCollation(client)) ? null : collation,
            others);
  }

  private boolean isFollowed(String name) {
    return defaults.containsKey(name) || name.equals(CONNECTION);
  }

  private void follow(Cursor at, String name, String value) {
    switch (name) {
      case SQL_MODE -> followed.put(name, value.equals("0") ? "" : modes(at, value));
      case FOREIGN_KEY_CHECKS -> followed.put(name, flag(at, value));
      case CLIENT -> followed.put(name, characterSet(at, value));
      case CONNECTION ->
          followed.put(COLLATION, CharacterSets.defaultCollation(characterSet(at, value)));
      case COLLATION -> {
        characterSet(at, CharacterSets.ofCollation(value));
        followed.put(name, Ascii.toLowerCase(value));
      }
      default -> followed.put(name, value);
    }
  }

  /** A variable that is back at its first value is dropped, as some of them rule out a copy. */
  private void passOn(Cursor at, String name, @Nullable SettingValue value) {
    String variable = "@@SESSION." + name;
    SettingValue first = server.evaluate(at.source(), initial.withVariables(Map.of()), variable);
    others.remove(name);
    if (value == null || (name.equals("timestamp") && value.text().equals("0"))) {
      return;
    }
    others.put(name, value.literal());
    if (others.toString().length() > MAX_OTHERS_LENGTH) {
      throw at.refusal(
          ErrorCode.TOO_LARGE, "too many variables are set at once. Set some to DEFAULT");
    }
    if (server.evaluate(at.source(), settings.withVariables(others), variable).equals(first)) {
      others.remove(name);
    }
  }

  private static String valueIn(Map<String, String> values, String name) {
    return name.equals(CONNECTION)
        ? CharacterSets.ofCollation(valueIn(values, COLLATION))
        : values.getOrDefault(name, "");
  }

  /** A mode given as a number could switch on ANSI_QUOTES without the lexer knowing. */
  private static String modes(Cursor at, String value) {
    if (!value.isEmpty() && Character.isDigit(value.charAt(0))) {
      throw at.refusal(ErrorCode.SYNTAX_ERROR, "give sql_mode as names, not as a number");
    }
    return value;
  }

  private static String flag(Cursor at, String value) {
    return switch (Ascii.toUpperCase(value)) {
      case "1", "ON", "TRUE" -> "1";
      case "0", "OFF", "FALSE" -> "0";
      default -> throw at.refusal(ErrorCode.SYNTAX_ERROR, "foreign_key_checks takes 0 or 1");
    };
  }

  private static String characterSet(Cursor at, String value) {
    String name = Ascii.toLowerCase(value);
    if (!CharacterSets.exists(name)) {
      throw at.refusal(
          ErrorCode.SYNTAX_ERROR,
          "MySQL has no character set '"
              + Ascii.truncate(value, NameRules.MAX_LENGTH, "...")
              + "'");
    }
    return name;
  }
}
