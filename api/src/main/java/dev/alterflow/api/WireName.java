package dev.alterflow.api;

import com.fasterxml.jackson.annotation.JsonValue;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** An enum whose constants are written in lower case in JSON and in tables. */
public interface WireName {
  String name();

  @JsonValue
  default String wireName() {
    return name().toLowerCase(Locale.ROOT);
  }

  /** Returns the constant that is written as {@code text}, or refuses the request. */
  static <E extends Enum<E> & WireName> E parse(Class<E> type, String text) {
    List<String> known = new ArrayList<>();
    for (E constant : type.getEnumConstants()) {
      if (constant.wireName().equals(text)) {
        return constant;
      }
      known.add(constant.wireName());
    }
    throw new AlterflowException(
        ErrorCode.INVALID_REQUEST, "'" + text + "' is not one of " + String.join(", ", known));
  }
}
