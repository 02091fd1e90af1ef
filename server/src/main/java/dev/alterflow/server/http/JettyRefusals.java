package dev.alterflow.server.http;

import java.nio.ByteBuffer;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.util.Callback;

/** Answers in JSON where Jetty refuses a request before any route sees it. */
final class JettyRefusals implements Request.Handler {
  @Override
  public boolean handle(Request request, Response response, Callback callback) {
    int status = response.getStatus();
    Gate.HEADERS.forEach(response.getHeaders()::put);
    Refusal.headers(status).forEach(response.getHeaders()::put);
    response.getHeaders().put("Content-Type", "application/json");
    response.write(true, ByteBuffer.wrap(Refusal.ofStatus(status).bytes()), callback);
    return true;
  }
}
