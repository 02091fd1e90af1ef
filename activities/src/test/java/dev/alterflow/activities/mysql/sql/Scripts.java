package dev.alterflow.activities.mysql.sql;

import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import com.google.common.collect.Iterables;
import dev.alterflow.activities.mysql.SessionSettings;
import dev.alterflow.activities.testing.Statements;
import dev.alterflow.api.AlterflowException;
import dev.alterflow.api.ErrorCode;
import java.util.List;

/** Reads scripts for tests: in the database shop, for MySQL 8.4.2. */
final class Scripts {
  static final int VERSION = 80402;
  static final SessionSettings SESSION =
      new SessionSettings("STRICT_TRANS_TABLES", "SYSTEM", true, null, null);

  private Scripts() {}

  static List<Statement> read(String text) {
    return Statements.script(text, "shop", SESSION, VERSION);
  }

  static Statement one(String text) {
    return Iterables.getOnlyElement(read(text));
  }

  static List<String> texts(String text) {
    return read(text).stream().map(Statement::sql).toList();
  }

  static void assertRefused(String text, ErrorCode code, String... messageParts) {
    assertThatExceptionOfType(AlterflowException.class)
        .as(text.substring(0, Math.min(text.length(), 100)))
        .isThrownBy(() -> read(text))
        .withMessageContainingAll(messageParts)
        .matches(refusal -> refusal.is(code), code.name());
  }
}
