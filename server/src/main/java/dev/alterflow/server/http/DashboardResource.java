package dev.alterflow.server.http;

import com.google.common.io.Resources;
import jakarta.annotation.security.PermitAll;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.NotFoundException;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.PathParam;
import jakarta.ws.rs.core.Response;
import java.io.IOException;
import java.net.URL;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The dashboard's files, from {@code /dashboard/} on the class path. They hold no data. */
@Path("/")
public final class DashboardResource {
  /** No segment starts with a dot, so a name cannot lead out of the folder. */
  private static final Pattern FILE = Pattern.compile("[\\w-]+(?:[./][\\w-]+){0,8}\\.(\\w+)");

  private static final Map<String, String> TYPES =
      Map.of(
          "html", "text/html;charset=utf-8",
          "css", "text/css;charset=utf-8",
          "js", "text/javascript;charset=utf-8",
          "svg", "image/svg+xml");

  DashboardResource() {}

  @GET
  @PermitAll
  public Response page() throws IOException {
    return asset("index.html");
  }

  @GET
  @Path("/assets/{file: .+}")
  @PermitAll
  public Response asset(@PathParam("file") String file) throws IOException {
    Matcher name = FILE.matcher(file);
    String type = name.matches() ? TYPES.get(name.group(1)) : null;
    URL found = type == null ? null : DashboardResource.class.getResource("/dashboard/" + file);
    if (found == null) {
      throw new NotFoundException();
    }
    return Response.ok(Resources.toByteArray(found), type).build();
  }
}
