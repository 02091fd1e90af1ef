package dev.alterflow.server.json;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.exc.InputCoercionException;
import com.fasterxml.jackson.core.io.JsonEOFException;
import com.fasterxml.jackson.databind.JsonMappingException;
import com.fasterxml.jackson.databind.exc.InvalidTypeIdException;
import com.fasterxml.jackson.databind.exc.MismatchedInputException;
import com.fasterxml.jackson.databind.exc.UnrecognizedPropertyException;
import com.fasterxml.jackson.databind.exc.ValueInstantiationException;
import com.google.common.base.Throwables;
import com.google.common.primitives.Primitives;
import dev.alterflow.api.AlterflowException;
import dev.alterflow.api.WireName;
import java.util.Arrays;
import java.util.Collection;

/**
 * Explains Jackson's errors for the person who wrote the request or the configuration. Its own
 * messages name Java classes and quote the input, which may hold a password.
 */
public final class JsonFaults {
  private JsonFaults() {}

  /** Returns one sentence that names the field or the place, and what is wrong there. */
  public static String describe(JsonProcessingException fault) {
    String field = fault instanceof JsonMappingException mapping ? path(mapping) : "";
    for (Throwable cause : Throwables.getCausalChain(fault)) {
      if (cause instanceof AlterflowException refusal) {
        return (field.isEmpty() ? "" : "In '" + field + "': ") + refusal.problem().message();
      }
      if (cause instanceof InputCoercionException) {
        return subject(field) + " is out of range";
      }
      if (cause instanceof JsonProcessingException syntax
          && !(cause instanceof JsonMappingException)) {
        return syntax(syntax);
      }
    }
    if (fault instanceof UnrecognizedPropertyException unknown) {
      String known =
          unknown.getKnownPropertyIds().stream()
              .map(Object::toString)
              .sorted()
              .collect(joining(", "));
      return "'" + field + "' is unknown. Known here are: " + known;
    }
    if (fault instanceof InvalidTypeIdException) {
      return subject(field) + " lacks a known 'type'";
    }
    if (fault instanceof MismatchedInputException mismatch && mismatch.getTargetType() != null) {
      return subject(field) + " must be " + expectation(mismatch.getTargetType());
    }
    if (fault instanceof ValueInstantiationException refused) {
      return subject(field) + " must be " + expectation(refused.getType().getRawClass());
    }
    return subject(field) + " is not valid";
  }

  private static String syntax(JsonProcessingException fault) {
    JsonLocation place = fault.getLocation();
    String where =
        place == null ? "" : " at line " + place.getLineNr() + ", column " + place.getColumnNr();
    // Only requests go through Jackson's parser, so what it quotes is the sender's own text.
    String cause =
        fault instanceof JsonEOFException ? "it ends too early" : fault.getOriginalMessage();
    return "The syntax is broken" + where + ": " + cause;
  }

  private static String subject(String field) {
    return field.isEmpty() ? "The whole text" : "'" + field + "'";
  }

  private static String path(JsonMappingException fault) {
    StringBuilder path = new StringBuilder();
    for (JsonMappingException.Reference step : fault.getPath()) {
      if (step.getFieldName() == null) {
        path.append('[').append(step.getIndex()).append(']');
      } else {
        path.append(path.isEmpty() ? "" : ".").append(step.getFieldName());
      }
    }
    return path.toString();
  }

  private static String expectation(Class<?> declared) {
    Class<?> type = Primitives.wrap(declared);
    if (type.isEnum()) {
      return Arrays.stream(type.getEnumConstants())
          .map(constant -> constant instanceof WireName name ? name.wireName() : "" + constant)
          .collect(joining(", ", "one of ", ""));
    }
    if (type == Integer.class || type == Long.class) {
      return "a whole number";
    }
    if (type == Boolean.class) {
      return "true or false";
    }
    if (type == String.class) {
      return "text";
    }
    if (type == io.dropwizard.util.Duration.class) {
      return "a duration such as 5s or 24h";
    }
    if (type == io.dropwizard.util.DataSize.class) {
      return "a size such as 8KiB";
    }
    return Collection.class.isAssignableFrom(type) ? "a list" : "an object";
  }
}
