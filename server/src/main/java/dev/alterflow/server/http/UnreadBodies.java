package dev.alterflow.server.http;

import jakarta.ws.rs.container.ContainerRequestContext;
import jakarta.ws.rs.container.ContainerResponseContext;
import jakarta.ws.rs.container.ContainerResponseFilter;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Reads and discards the rest of a refused request. Most clients send a whole body before they look
 * for a reply; if the connection closed under them they would see a reset, not the refusal.
 */
final class UnreadBodies implements ContainerResponseFilter {
  private static final Logger LOG = LoggerFactory.getLogger(UnreadBodies.class);
  private static final long MAX_BYTES = 256 << 20;

  /**
   * Without a valid token, no more than one script is read, so a gzip bomb cannot keep a thread
   * busy.
   */
  private static final long MAX_UNAUTHENTICATED_BYTES = 20 << 20;

  /** After this a slow sender loses its connection instead of holding a thread. */
  private static final Duration TIMEOUT = Duration.ofSeconds(10);

  @Override
  public void filter(ContainerRequestContext request, ContainerResponseContext response) {
    int status = response.getStatus();
    if (status < 400 || request.getMethod().equals("GET")) {
      return;
    }
    long left =
        status == 401 || status == 404 || status == 405 ? MAX_UNAUTHENTICATED_BYTES : MAX_BYTES;
    long deadline = System.nanoTime() + TIMEOUT.toNanos();
    byte[] buffer = new byte[1 << 16];
    try {
      InputStream body = request.getEntityStream();
      int count = 0;
      while (count >= 0 && left > 0 && System.nanoTime() - deadline < 0) {
        count = body.read(buffer);
        left -= count;
      }
    } catch (IOException | RuntimeException e) {
      LOG.debug("The rest of a refused request could not be read", e);
    }
  }
}
