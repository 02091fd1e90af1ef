package dev.alterflow.workflows;

import dev.alterflow.api.Json;
import io.temporal.common.converter.DataConverter;
import io.temporal.common.converter.DefaultDataConverter;
import io.temporal.common.converter.JacksonJsonPayloadConverter;

/** How the workflow's arguments and results are written into its history. */
public final class Payloads {
  private Payloads() {}

  /** Temporal's own converter rejects unknown fields, so no record could ever grow. */
  public static DataConverter converter() {
    return DefaultDataConverter.newDefaultInstance()
        .withPayloadConverterOverrides(new JacksonJsonPayloadConverter(Json.newMapper()));
  }
}
