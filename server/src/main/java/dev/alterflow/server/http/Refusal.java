package dev.alterflow.server.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Ascii;
import dev.alterflow.api.AlterflowException;
import dev.alterflow.api.ErrorCode;
import dev.alterflow.api.Json;
import dev.alterflow.api.Problem;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.Response;
import java.util.Map;

/** The body of every reply that is not a success. */
record Refusal(Reason error) {
  /** A message may quote the request, which may be megabytes long. */
  private static final int MAX_MESSAGE = 4000;

  /** A stable code, and a message for people. */
  record Reason(String code, String message) {}

  static Refusal of(Problem problem) {
    return new Refusal(
        new Reason(problem.code(), Ascii.truncate(problem.message(), MAX_MESSAGE, "...")));
  }

  /** For a refusal by Jetty or Jersey, which know only a status. */
  static Refusal ofStatus(int status) {
    return switch (status) {
      case 404 -> of(ErrorCode.NOT_FOUND, "There is no such route. /openapi.json lists them");
      case 405 -> invalid("This route does not take that method. /openapi.json lists them");
      case 406 -> invalid("This route cannot answer in a type that the Accept header allows");
      case 413, 414, 431 -> of(ErrorCode.TOO_LARGE, "The request's URL or headers are too long");
      case 415 -> invalid("The body must be JSON, sent with 'Content-Type: application/json'");
      case 500 -> of(ErrorCode.INTERNAL, "The node met a bug. Its log has the details");
      case 503 -> of(ErrorCode.UNAVAILABLE, "The node is stopping. Try again, or use another");
      default -> invalid("The request's URL, headers or framing are not valid HTTP");
    };
  }

  static int status(AlterflowException refusal) {
    return ErrorCode.valueOf(refusal.problem().code()).httpStatus();
  }

  /** The headers that HTTP wants with this status. */
  static Map<String, String> headers(int status) {
    return switch (status) {
      case 401 -> Map.of("WWW-Authenticate", "Bearer realm=\"alterflow\"");
      case 503 -> Map.of("Retry-After", "1");
      default -> Map.of();
    };
  }

  Response.ResponseBuilder response(int status) {
    Response.ResponseBuilder response =
        Response.status(status).type(MediaType.APPLICATION_JSON_TYPE).entity(bytes());
    headers(status).forEach(response::header);
    return response;
  }

  byte[] bytes() {
    return Json.write(this).getBytes(UTF_8);
  }

  private static Refusal invalid(String message) {
    return of(ErrorCode.INVALID_REQUEST, message);
  }

  private static Refusal of(ErrorCode code, String message) {
    return of(Problem.of(code, message));
  }
}
