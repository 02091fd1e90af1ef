package dev.alterflow.server.config;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Replaces <code>${NAME}</code> and <code>${NAME:-default}</code> in the values of a parsed file.
 * Doing it in the text, as Dropwizard does, would let a quote in a password break the file.
 */
final class Variables {
  private static final Pattern REFERENCE =
      Pattern.compile("\\$\\$\\{|\\$\\{([A-Za-z_][A-Za-z0-9_]*)(?::-([^}]*))?}");

  private final Map<String, String> environment;

  Variables(Map<String, String> environment) {
    this.environment = environment;
  }

  void replaceIn(ObjectNode file) {
    file.properties()
        .forEach(entry -> entry.setValue(replaced(new Key(entry.getKey()), entry.getValue())));
  }

  private JsonNode replaced(Key key, JsonNode node) {
    if (node.isTextual()) {
      return TextNode.valueOf(
          REFERENCE
              .matcher(node.textValue())
              .replaceAll(
                  found -> Matcher.quoteReplacement(value(key, found.group(1), found.group(2)))));
    }
    if (node instanceof ArrayNode list) {
      for (int index = 0; index < list.size(); index++) {
        list.set(index, replaced(key.item(index), list.get(index)));
      }
    }
    node.properties()
        .forEach(entry -> entry.setValue(replaced(key.child(entry.getKey()), entry.getValue())));
    return node;
  }

  private String value(Key key, @Nullable String name, @Nullable String fallback) {
    if (name == null) {
      return "${";
    }
    String value = environment.get(name);
    if (fallback != null && (value == null || value.isEmpty())) {
      return fallback;
    }
    if (value == null) {
      throw key.refusal("needs the environment variable " + name + ", which is not set");
    }
    return value;
  }
}
