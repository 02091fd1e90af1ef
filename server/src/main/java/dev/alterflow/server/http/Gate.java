package dev.alterflow.server.http;

import dev.alterflow.api.AlterflowException;
import jakarta.servlet.FilterChain;
import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpFilter;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.Map;
import java.util.function.Consumer;

/** What every request to a port passes first: the port's own check, and the security headers. */
final class Gate extends HttpFilter {
  static final Map<String, String> HEADERS =
      Map.of(
          "Content-Security-Policy",
          "default-src 'self'; object-src 'none'; base-uri 'none'; form-action 'self';"
              + " frame-ancestors 'none'",
          "X-Content-Type-Options",
          "nosniff",
          "X-Frame-Options",
          "DENY",
          "Referrer-Policy",
          "no-referrer",
          "Cross-Origin-Opener-Policy",
          "same-origin",
          "Cross-Origin-Resource-Policy",
          "same-origin",
          "Cache-Control",
          "no-store");

  private final transient Consumer<HttpServletRequest> check;

  Gate(Consumer<HttpServletRequest> check) {
    this.check = check;
  }

  @Override
  protected void doFilter(
      HttpServletRequest request, HttpServletResponse response, FilterChain chain)
      throws IOException, ServletException {
    HEADERS.forEach(response::setHeader);
    try {
      check.accept(request);
    } catch (AlterflowException refusal) {
      int status = Refusal.status(refusal);
      response.setStatus(status);
      Refusal.headers(status).forEach(response::setHeader);
      response.setContentType("application/json");
      response.getOutputStream().write(Refusal.of(refusal.problem()).bytes());
      return;
    }
    chain.doFilter(request, response);
  }
}
