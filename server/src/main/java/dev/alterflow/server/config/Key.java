package dev.alterflow.server.config;

import static java.util.Objects.requireNonNullElse;

import dev.alterflow.api.AlterflowException;
import dev.alterflow.api.ErrorCode;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The place of a setting in the file, such as {@code targets.main.url}, to check it by name. */
record Key(String path) {
  private static final Pattern NAME = Pattern.compile("[A-Za-z0-9][A-Za-z0-9_.-]{0,63}");

  Key child(String name) {
    return new Key(path + "." + name);
  }

  Key item(int index) {
    return new Key(path + "[" + index + "]");
  }

  AlterflowException refusal(String problem) {
    return new AlterflowException(ErrorCode.INVALID_REQUEST, "'" + path + "' " + problem);
  }

  <T> T required(@Nullable T value) {
    if (value == null || (value instanceof String text && text.isBlank())) {
      throw refusal("is missing");
    }
    return value;
  }

  int within(@Nullable Integer value, int otherwise, int least, int most) {
    if (value != null && (value < least || value > most)) {
      throw refusal("must be from " + least + " to " + most + ", not " + value);
    }
    return requireNonNullElse(value, otherwise);
  }

  /** Checks a name that goes into URLs, metrics and the metadata tables. */
  String name(@Nullable String value) {
    String name = required(value);
    if (!NAME.matcher(name).matches()) {
      throw refusal("must be a name of up to 64 letters, digits, '_', '-' and '.'");
    }
    return name;
  }

  /** The message leaves the URL out, as it may hold a password. */
  String jdbcUrl(@Nullable String value) {
    String url = required(value);
    if (!url.startsWith("jdbc:mysql://")) {
      throw refusal("must be a JDBC URL such as jdbc:mysql://127.0.0.1:3306/");
    }
    return url;
  }
}
