package dev.alterflow.server.gateway.signin;

import java.net.InetAddress;
import java.util.Set;

/**
 * The accounts that may use a gateway.
 *
 * <p>The target sees every client as coming from the node, and so cannot hold an account to its
 * host. A plain name therefore admits an account that is limited by host only from the node's own
 * machine, from where a direct connection would look the same. An entry such as {@code
 * migrator@10.0.%} admits exactly that account, from wherever the gateway can be reached.
 */
public record ListedAccounts(Set<String> entries) {
  public ListedAccounts {
    entries = Set.copyOf(entries);
  }

  /** Whether some account of this name is listed, so that the target may be asked about it. */
  boolean mayAdmit(String user) {
    return entries.contains(user)
        || entries.stream().anyMatch(entry -> entry.startsWith(user + "@"));
  }

  /** Whether to admit the account that MySQL has picked, given as CURRENT_USER() shows it. */
  boolean admits(String account, InetAddress client) {
    int at = account.lastIndexOf('@');
    boolean anyHost = account.substring(at + 1).equals("%");
    return entries.contains(account)
        || (entries.contains(account.substring(0, at)) && (anyHost || client.isLoopbackAddress()));
  }
}
