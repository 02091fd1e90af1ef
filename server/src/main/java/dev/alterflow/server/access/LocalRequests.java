package dev.alterflow.server.access;

import com.google.common.net.HostAndPort;
import com.google.common.net.InetAddresses;
import dev.alterflow.api.AlterflowException;
import dev.alterflow.api.ErrorCode;
import jakarta.servlet.http.HttpServletRequest;

/**
 * Guards a port that asks for no token. Listening on loopback is not enough: any page in a browser
 * on this machine can post there, or point its own host name at 127.0.0.1 and read the replies.
 */
public final class LocalRequests {
  private LocalRequests() {}

  /** Refuses a request that names another host or that another site's page made. */
  public static void require(HttpServletRequest request) {
    String host = request.getHeader("Host");
    if (host != null && !isLoopback(HostAndPort.fromString(host).getHost())) {
      throw refusal("for the host '" + host + "'. Use localhost or 127.0.0.1");
    }
    String origin = request.getHeader("Origin");
    boolean otherOrigin =
        origin != null && !origin.equalsIgnoreCase(request.getScheme() + "://" + host);
    String site = request.getHeader("Sec-Fetch-Site");
    boolean otherSite = site != null && !site.equals("same-origin") && !site.equals("none");
    if (otherOrigin || (otherSite && !followsLinkToDashboard(request))) {
      throw refusal("from another site's page. Open the node's own address");
    }
  }

  private static boolean followsLinkToDashboard(HttpServletRequest request) {
    return request.getMethod().equals("GET")
        && request.getRequestURI().equals(request.getContextPath() + "/")
        && "navigate".equals(request.getHeader("Sec-Fetch-Mode"));
  }

  /** Never asks DNS, whose answer the other site controls. */
  private static boolean isLoopback(String host) {
    return host.equalsIgnoreCase("localhost")
        || (InetAddresses.isInetAddress(host) && InetAddresses.forString(host).isLoopbackAddress());
  }

  private static AlterflowException refusal(String reason) {
    return new AlterflowException(
        ErrorCode.FORBIDDEN, "This port asks for no token, so it refuses requests " + reason);
  }
}
