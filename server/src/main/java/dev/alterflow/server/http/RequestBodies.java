package dev.alterflow.server.http;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.MapperFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.cfg.CoercionAction;
import com.fasterxml.jackson.databind.cfg.CoercionInputShape;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.type.LogicalType;
import com.google.common.base.Throwables;
import com.google.common.base.Utf8;
import dev.alterflow.api.AlterflowException;
import dev.alterflow.api.ErrorCode;
import dev.alterflow.api.RolloutRequest;
import dev.alterflow.server.json.JsonFaults;
import jakarta.ws.rs.NotSupportedException;
import jakarta.ws.rs.container.ContainerRequestContext;
import jakarta.ws.rs.core.MediaType;
import java.io.IOException;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.concurrent.Semaphore;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Reads request bodies strictly, as a misspelt option must not be ignored, and within bounds. */
final class RequestBodies {
  static final int MAX_SCRIPT_BYTES = 16 << 20;

  /**
   * Jackson buffers unknown fields before it refuses them, so a body of millions could exhaust the
   * heap. A valid request has fewer than a hundred tokens, apart from the names in a rollout's
   * lists.
   */
  private static final int MAX_TOKENS = RolloutRequest.MAX_MEMBERS + 1000;

  private static final ObjectMapper STRICT = strictMapper();

  private final List<MeteredBody.Tier> tiers =
      List.of(
          new MeteredBody.Tier(64 << 10, new Semaphore(16, true)),
          new MeteredBody.Tier(512 << 10, new Semaphore(1, true)));
  private final boolean tokensInUse;

  RequestBodies(boolean tokensInUse) {
    this.tokensInUse = tokensInUse;
  }

  /** Hands the body to {@code work}, and counts it against the node's memory until that ends. */
  <T, R> R read(ContainerRequestContext request, Class<T> type, Function<T, R> work) {
    try (MeteredBody body = new MeteredBody(request.getEntityStream(), tiers)) {
      return work.apply(
          parse(request, body, type).orElseThrow(() -> invalid("The request needs a JSON body")));
    }
  }

  /** Like {@link #read}, for a body that may be left out. */
  <T, R> R readOr(ContainerRequestContext request, Class<T> type, T absent, Function<T, R> work) {
    try (MeteredBody body = new MeteredBody(request.getEntityStream(), tiers)) {
      return work.apply(parse(request, body, type).orElse(absent));
    }
  }

  static void checkScript(@Nullable String sql) {
    if (sql != null && scriptBytes(sql) > MAX_SCRIPT_BYTES) {
      throw tooLarge();
    }
  }

  static int scriptBytes(String sql) {
    try {
      return Utf8.encodedLength(sql);
    } catch (IllegalArgumentException e) {
      // On its way to MySQL it would silently become a question mark.
      throw invalid("'sql' holds half of a surrogate pair, which is no character");
    }
  }

  static AlterflowException tooLarge() {
    return new AlterflowException(
        ErrorCode.TOO_LARGE, "The script is larger than 16 MiB. Submit it in parts");
  }

  private <T> Optional<T> parse(ContainerRequestContext request, MeteredBody body, Class<T> type) {
    // Not request.hasEntity(): it takes the first byte of a body that comes after its headers.
    if (body.isEmpty()) {
      return Optional.empty();
    }
    requireJson(request.getMediaType());
    try (JsonParser parser = STRICT.createParser(body)) {
      if (parser.nextToken() == null) {
        return Optional.empty();
      }
      T value = STRICT.readValue(parser, type);
      if (parser.nextToken() != null) {
        throw invalid("The body has more text after its JSON value");
      }
      return Optional.ofNullable(value);
    } catch (JsonProcessingException e) {
      throw refusal(e, body);
    } catch (IOException e) {
      throw invalid("The body is not UTF-8 text");
    }
  }

  /**
   * The form type is what curl sends when told nothing. Without tokens only JSON will do, since
   * another site's page can post the other types without asking.
   */
  private void requireJson(@Nullable MediaType type) {
    String name =
        type == null ? "" : (type.getType() + "/" + type.getSubtype()).toLowerCase(Locale.ROOT);
    boolean unstated = name.isEmpty() || name.equals(MediaType.APPLICATION_FORM_URLENCODED);
    if (!name.matches("application/(.+\\+)?json") && !(unstated && tokensInUse)) {
      throw new NotSupportedException();
    }
  }

  private static AlterflowException refusal(JsonProcessingException fault, MeteredBody body) {
    for (Throwable cause : Throwables.getCausalChain(fault)) {
      if (cause instanceof AlterflowException refusal) {
        return refusal;
      }
      if (cause instanceof StreamConstraintsException) {
        return body.bytesRead() > MAX_SCRIPT_BYTES
            ? tooLarge()
            : invalid("The body has more or longer fields than any request");
      }
    }
    return invalid("Cannot read the request's JSON: " + JsonFaults.describe(fault));
  }

  private static AlterflowException invalid(String message) {
    return new AlterflowException(ErrorCode.INVALID_REQUEST, message);
  }

  private static ObjectMapper strictMapper() {
    JsonFactory factory =
        JsonFactory.builder()
            .streamReadConstraints(
                StreamReadConstraints.builder()
                    .maxStringLength(MAX_SCRIPT_BYTES)
                    .maxTokenCount(MAX_TOKENS)
                    .build())
            .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
            .disable(StreamReadFeature.AUTO_CLOSE_SOURCE)
            .build();
    return JsonMapper.builder(factory)
        .enable(DeserializationFeature.FAIL_ON_NUMBERS_FOR_ENUMS)
        .disable(DeserializationFeature.ACCEPT_FLOAT_AS_INT)
        .disable(MapperFeature.ALLOW_COERCION_OF_SCALARS)
        .withCoercionConfig(
            LogicalType.Textual,
            text ->
                text.setCoercion(CoercionInputShape.Integer, CoercionAction.Fail)
                    .setCoercion(CoercionInputShape.Float, CoercionAction.Fail)
                    .setCoercion(CoercionInputShape.Boolean, CoercionAction.Fail))
        .build();
  }
}
