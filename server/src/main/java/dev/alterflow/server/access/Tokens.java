package dev.alterflow.server.access;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.google.common.hash.HashCode;
import com.google.common.hash.Hashing;
import dev.alterflow.api.AlterflowException;
import dev.alterflow.api.ErrorCode;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The configured tokens and who holds them. With none, every caller is the local admin. */
public final class Tokens {
  private static final Pattern BEARER = Pattern.compile("(?i)Bearer +(\\S+) *");

  /** Keyed by the tokens' digests, so that the time of a lookup says nothing about a token. */
  private final Map<HashCode, Caller> holders = new HashMap<>();

  private final Caller local;

  /** Takes the holders by their token. */
  public Tokens(Map<String, Caller> holders, Set<String> targets) {
    holders.forEach((token, holder) -> this.holders.put(digest(token), holder));
    local = new Caller("local", Role.ADMIN, null, targets);
  }

  public boolean isEmpty() {
    return holders.isEmpty();
  }

  /** Returns who sent this Authorization header, or refuses the request. */
  public Caller authenticate(@Nullable String authorization) {
    if (isEmpty()) {
      return local;
    }
    Matcher bearer = BEARER.matcher(requireNonNullElse(authorization, ""));
    if (!bearer.matches()) {
      throw new AlterflowException(
          ErrorCode.UNAUTHENTICATED,
          "The request has no token. Send the header 'Authorization: Bearer TOKEN'");
    }
    Caller found = holders.get(digest(bearer.group(1)));
    if (found == null) {
      throw new AlterflowException(
          ErrorCode.UNAUTHENTICATED, "The token is not one of those that this node knows");
    }
    return found;
  }

  private static HashCode digest(String token) {
    return Hashing.sha256().hashString(token, UTF_8);
  }
}
