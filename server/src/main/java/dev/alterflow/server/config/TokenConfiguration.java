package dev.alterflow.server.config;

import dev.alterflow.server.access.Caller;
import dev.alterflow.server.access.Role;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A bearer token.
 *
 * @param name who holds it, as jobs and events show
 * @param role what it may do
 * @param token the secret itself
 * @param targets the targets that it is limited to; by default all
 */
record TokenConfiguration(
    @Nullable String name,
    @Nullable Role role,
    @Nullable Secret token,
    @Nullable List<String> targets) {
  /** Anything else would not survive the way through an HTTP header. */
  private static final Pattern TOKEN = Pattern.compile("[!-~]{1,1024}");

  private static final Pattern NAME = Pattern.compile("\\P{Cc}{1,64}");

  String secret(Key key) {
    String text = key.child("token").required(token).text();
    if (!TOKEN.matcher(text).matches()) {
      throw key.child("token").refusal("must be 1 to 1024 ASCII characters without white space");
    }
    return text;
  }

  Caller holder(Key key, Set<String> configured) {
    String holder = key.child("name").required(name);
    if (!NAME.matcher(holder).matches()) {
      throw key.child("name").refusal("must be one line of up to 64 characters");
    }
    if (targets != null && (targets.isEmpty() || !configured.containsAll(targets))) {
      throw key.child("targets")
          .refusal("must list some of " + String.join(", ", configured) + ", or be left out");
    }
    return new Caller(
        holder,
        key.child("role").required(role),
        targets == null ? null : Set.copyOf(targets),
        configured);
  }
}
