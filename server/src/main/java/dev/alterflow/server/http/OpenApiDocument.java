package dev.alterflow.server.http;

import com.google.common.collect.Iterables;
import io.swagger.v3.core.converter.ModelConverters;
import io.swagger.v3.jaxrs2.Reader;
import io.swagger.v3.oas.models.OpenAPI;
import io.swagger.v3.oas.models.Operation;
import io.swagger.v3.oas.models.info.Info;
import io.swagger.v3.oas.models.media.Content;
import io.swagger.v3.oas.models.media.MediaType;
import io.swagger.v3.oas.models.media.Schema;
import io.swagger.v3.oas.models.responses.ApiResponse;
import io.swagger.v3.oas.models.security.SecurityRequirement;
import io.swagger.v3.oas.models.security.SecurityScheme;
import java.util.LinkedHashSet;
import java.util.List;

/** The API's description, read off the resource classes. */
final class OpenApiDocument {
  private static final String JSON = "application/json";

  private OpenApiDocument() {}

  static String generate() {
    OpenAPI api =
        new Reader(new OpenAPI())
            .read(
                new LinkedHashSet<>(
                    List.of(
                        SubmissionsResource.class,
                        JobResource.class,
                        RolloutsResource.class,
                        RolloutResource.class,
                        TargetsResource.class,
                        CallerResource.class,
                        NodeResource.class)));
    api.info(new Info().title("Alterflow").version("v1"))
        .schemaRequirement(
            "token", new SecurityScheme().type(SecurityScheme.Type.HTTP).scheme("bearer"))
        .addSecurityItem(new SecurityRequirement().addList("token"));
    ModelConverters.getInstance().readAll(Refusal.class).forEach(api::schema);
    api.getPaths()
        .values()
        .forEach(path -> path.readOperations().forEach(OpenApiDocument::complete));
    return io.swagger.v3.core.util.Json.pretty(api);
  }

  /** Swagger files a method's result under "default", which is where the refusals belong. */
  private static void complete(Operation operation) {
    ApiResponse success = operation.getResponses().remove("default");
    if (success != null) {
      operation.getResponses().addApiResponse("200", success.description("Success"));
    }
    MediaType refusal = new MediaType().schema(new Schema<>().$ref("Refusal"));
    operation
        .getResponses()
        .addApiResponse(
            "default",
            new ApiResponse()
                .description("A refusal")
                .content(new Content().addMediaType(JSON, refusal)));
    if (operation.getRequestBody() != null) {
      Content body = operation.getRequestBody().getContent();
      operation
          .getRequestBody()
          .content(new Content().addMediaType(JSON, Iterables.getOnlyElement(body.values())));
    }
  }
}
