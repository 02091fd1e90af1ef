package dev.alterflow.server.http;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.alterflow.api.ErrorCode;
import dev.alterflow.api.Json;
import java.net.http.HttpHeaders;

/** An HTTP reply as a client sees it. */
record Reply(int status, HttpHeaders headers, String text) {
  /** The body of a reply that must be a success. */
  JsonNode json() {
    assertThat(status).as(text).isBetween(200, 299);
    return Json.read(text, JsonNode.class);
  }

  String header(String name) {
    return headers.firstValue(name).orElse("");
  }

  /** Checks that this is a refusal in the API's form, and returns its message. */
  String refusal(int expectedStatus, ErrorCode code) {
    assertThat(status).as(text).isEqualTo(expectedStatus);
    assertThat(header("Content-Type")).as(text).startsWith("application/json");
    JsonNode error = Json.read(text, JsonNode.class).path("error");
    assertThat(error.path("code").asText()).as(text).isEqualTo(code.name());
    return error.path("message").asText();
  }

  String refusal(ErrorCode code) {
    return refusal(code.httpStatus(), code);
  }
}
