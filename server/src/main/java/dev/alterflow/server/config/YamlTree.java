package dev.alterflow.server.config;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.alterflow.api.AlterflowException;
import dev.alterflow.api.ErrorCode;
import java.io.StringReader;
import org.jspecify.annotations.Nullable;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.Yaml;
import org.yaml.snakeyaml.error.Mark;
import org.yaml.snakeyaml.error.MarkedYAMLException;
import org.yaml.snakeyaml.error.YAMLException;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.NodeTuple;
import org.yaml.snakeyaml.nodes.ScalarNode;
import org.yaml.snakeyaml.nodes.SequenceNode;
import org.yaml.snakeyaml.nodes.Tag;

/**
 * Reads YAML, and so JSON, with every value kept as it was written. Jackson's own reader would turn
 * the password 007 into 7, and an alias into its anchor's name.
 */
final class YamlTree {
  private static final JsonNodeFactory NODES = JsonNodeFactory.instance;

  /** Ends an alias that contains itself. */
  private static final int MAX_DEPTH = 20;

  private YamlTree() {}

  static JsonNode parse(String text) {
    LoaderOptions options = new LoaderOptions();
    options.setMergeOnCompose(true);
    options.setMaxAliasesForCollections(10_000);
    try {
      Node root = new Yaml(options).compose(new StringReader(text));
      return root == null ? NODES.nullNode() : convert(root, 0);
    } catch (MarkedYAMLException e) {
      // Its message quotes the line, which may hold a password.
      throw refusal("The syntax is broken", e.getProblemMark());
    } catch (YAMLException e) {
      throw refusal("It is not YAML text", null);
    }
  }

  private static JsonNode convert(Node node, int depth) {
    if (depth > MAX_DEPTH) {
      throw refusal("The nesting is too deep", node.getStartMark());
    }
    if (node instanceof ScalarNode scalar) {
      if (!scalar.getTag().startsWith(Tag.PREFIX)) {
        throw refusal("A value that starts with '!' needs quotes", node.getStartMark());
      }
      return scalar.getTag().equals(Tag.NULL)
          ? NODES.nullNode()
          : NODES.textNode(scalar.getValue());
    }
    if (node instanceof SequenceNode sequence) {
      ArrayNode list = NODES.arrayNode();
      sequence.getValue().forEach(item -> list.add(convert(item, depth + 1)));
      return list;
    }
    ObjectNode object = NODES.objectNode();
    for (NodeTuple entry : ((MappingNode) node).getValue()) {
      Mark place = entry.getKeyNode().getStartMark();
      if (!(entry.getKeyNode() instanceof ScalarNode key)) {
        throw refusal("The syntax is broken", place);
      }
      if (object.replace(key.getValue(), convert(entry.getValueNode(), depth + 1)) != null) {
        throw refusal("Duplicate field '" + key.getValue() + "'", place);
      }
    }
    return object;
  }

  private static AlterflowException refusal(String problem, @Nullable Mark place) {
    return new AlterflowException(
        ErrorCode.INVALID_REQUEST,
        place == null
            ? problem
            : "%s at line %d, column %d"
                .formatted(problem, place.getLine() + 1, place.getColumn() + 1));
  }
}
