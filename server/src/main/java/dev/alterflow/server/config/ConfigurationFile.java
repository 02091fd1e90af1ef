package dev.alterflow.server.config;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.alterflow.api.AlterflowException;
import dev.alterflow.api.ErrorCode;
import dev.alterflow.server.json.JsonFaults;
import io.dropwizard.configuration.ConfigurationFactory;
import io.dropwizard.configuration.ConfigurationSourceProvider;
import io.dropwizard.jackson.Jackson;
import jakarta.validation.Validator;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.Map;
import java.util.Optional;

/**
 * Reads a node's configuration. It stands in for Dropwizard's reader, whose complaints take many
 * lines and quote the file, passwords and all.
 */
public final class ConfigurationFile implements ConfigurationFactory<AlterflowConfiguration> {
  /** Enough for thousands of targets; a larger file is some other file. */
  private static final int MAX_BYTES = 2 << 20;

  private final ObjectMapper mapper =
      Jackson.newObjectMapper()
          .enable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
          .enable(DeserializationFeature.FAIL_ON_NUMBERS_FOR_ENUMS)
          .disable(DeserializationFeature.ACCEPT_FLOAT_AS_INT);
  private final Validator validator;
  private final Variables variables;

  public ConfigurationFile(Validator validator, Map<String, String> environment) {
    this.validator = validator;
    this.variables = new Variables(environment);
  }

  @Override
  public AlterflowConfiguration build(ConfigurationSourceProvider provider, String path) {
    return read(Path.of(path));
  }

  @Override
  public AlterflowConfiguration build() {
    throw new AlterflowException(ErrorCode.INVALID_REQUEST, "A node needs a configuration file");
  }

  /** Returns the checked configuration, or refuses it in one line that holds no secret. */
  public AlterflowConfiguration read(Path file) {
    try {
      return bind(YamlTree.parse(text(file)));
    } catch (AlterflowException e) {
      throw refusal(file, e.problem().message());
    } catch (JsonProcessingException e) {
      throw refusal(file, JsonFaults.describe(e));
    } catch (NoSuchFileException e) {
      throw refusal(file, "There is no such file");
    } catch (AccessDeniedException e) {
      throw refusal(file, "This user may not read it");
    } catch (CharacterCodingException e) {
      throw refusal(file, "It is not UTF-8 text");
    } catch (IOException e) {
      throw refusal(file, String.valueOf(e.getMessage()));
    }
  }

  private AlterflowConfiguration bind(JsonNode file) throws IOException {
    if (!(file instanceof ObjectNode tree)) {
      throw new IOException("It must hold settings such as 'metadata' and 'targets'");
    }
    variables.replaceIn(tree);
    DropwizardDefaults.fillIn(tree);
    AlterflowConfiguration configuration = mapper.treeToValue(tree, AlterflowConfiguration.class);
    Optional<String> violation =
        validator.validate(configuration).stream()
            .map(found -> "'" + found.getPropertyPath() + "' " + found.getMessage())
            .min(Comparator.naturalOrder());
    if (violation.isPresent()) {
      throw new AlterflowException(ErrorCode.INVALID_REQUEST, violation.get());
    }
    configuration.verify();
    DropwizardDefaults.setLogFormat(configuration);
    return configuration;
  }

  private static String text(Path file) throws IOException {
    try (InputStream stream = Files.newInputStream(file)) {
      byte[] bytes = stream.readNBytes(MAX_BYTES + 1);
      if (bytes.length > MAX_BYTES) {
        throw new IOException("It is larger than 2 MiB");
      }
      return UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes)).toString();
    }
  }

  private static AlterflowException refusal(Path file, String problem) {
    return new AlterflowException(ErrorCode.INVALID_REQUEST, "Cannot use " + file + ": " + problem);
  }
}
