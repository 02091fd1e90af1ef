package dev.alterflow.activities.mysql.check;

import static java.util.stream.Collectors.joining;

import com.google.common.base.Splitter;
import dev.alterflow.activities.mysql.Quote;
import dev.alterflow.activities.mysql.Target;
import dev.alterflow.activities.mysql.TargetSession;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** What the session's account may do in whole schemas. SHOW GRANTS includes its active roles. */
final class Privileges {
  private static final Pattern LINE =
      Pattern.compile("(GRANT|REVOKE) ([A-Z_, ]+) ON (?:\\*|`((?:[^`]|``)+)`)\\.\\* (?:TO|FROM) ");
  private static final Pattern PATTERN_PART = Pattern.compile("(?s)\\\\?.");
  private static final String ALL = "ALL PRIVILEGES";

  private final String account;
  private final boolean foldsNames;

  /** With partial_revokes on, % and _ in a grant stand for themselves. */
  private final boolean literalNames;

  private final Set<String> global = new HashSet<>();
  private final Map<String, Set<String>> granted = new TreeMap<>();
  private final Map<String, Set<String>> revoked = new TreeMap<>();

  private Privileges(String account, boolean foldsNames, boolean literalNames) {
    this.account = account;
    this.foldsNames = foldsNames;
    this.literalNames = literalNames;
  }

  static Privileges read(TargetSession session, boolean foldsNames, boolean partialRevokes) {
    String user = session.one("SELECT CURRENT_USER()").text(0);
    int at = user.lastIndexOf('@');
    String account =
        Quote.identifier(user.substring(0, at)) + "@" + Quote.identifier(user.substring(at + 1));
    Privileges privileges = new Privileges(account, foldsNames, partialRevokes);
    session.query("SHOW GRANTS").forEach(row -> privileges.add(row.text(0)));
    return privileges;
  }

  /** The account as GRANT takes it. */
  String account() {
    return account;
  }

  boolean hasGlobal(String privilege) {
    return includes(global, privilege);
  }

  boolean has(String privilege, String schema) {
    String name = foldsNames ? schema.toLowerCase(Locale.ROOT) : schema;
    if (hasGlobal(privilege) && !includes(revoked.getOrDefault(name, Set.of()), privilege)) {
      return true;
    }
    // Of several grants that match, MySQL applies only one: the most specific.
    List<String> matching = granted.keySet().stream().filter(key -> matches(key, name)).toList();
    int best = matching.stream().mapToInt(Privileges::fixedLength).max().orElse(0);
    return !matching.isEmpty()
        && matching.stream()
            .filter(key -> fixedLength(key) == best)
            .allMatch(key -> includes(granted.getOrDefault(key, Set.of()), privilege));
  }

  /** The schemas that a partial revoke takes something from. */
  Set<String> restrictedSchemas() {
    return revoked.keySet();
  }

  /** Describes where, apart from Alterflow's own schemas, all these privileges hold. */
  List<String> placesWith(List<String> privileges) {
    if (privileges.stream().allMatch(this::hasGlobal)) {
      String excepted =
          revoked.keySet().stream()
              .filter(schema -> !privileges.stream().allMatch(one -> has(one, schema)))
              .collect(joining(", "));
      return List.of(excepted.isEmpty() ? "every schema" : "every schema but " + excepted);
    }
    return granted.entrySet().stream()
        .filter(
            on ->
                privileges.stream().allMatch(one -> hasGlobal(one) || includes(on.getValue(), one)))
        .map(on -> on.getKey().replace("\\", ""))
        .filter(
            name -> !name.equals(Target.CONTROL_SCHEMA) && !name.startsWith(Target.WORKING_PREFIX))
        .toList();
  }

  /** Returns the statement that grants privileges on just that schema. */
  String grantOn(List<String> privileges, String schema) {
    return grant(privileges, Quote.identifier(literalNames ? schema : escape(schema)));
  }

  /** Returns the narrowest statement that grants privileges on all schemas with that prefix. */
  String grantOnPrefix(List<String> privileges, String prefix) {
    return grant(privileges, literalNames ? "*" : Quote.identifier(escape(prefix) + "%"));
  }

  private String grant(List<String> privileges, String scope) {
    return "GRANT " + String.join(", ", privileges) + " ON " + scope + ".* TO " + account;
  }

  /** Skips what concerns single tables, columns, routines, proxies and the roles themselves. */
  private void add(String line) {
    Matcher parts = LINE.matcher(line);
    if (!parts.lookingAt()) {
      return;
    }
    List<String> names = Splitter.on(',').trimResults().splitToList(parts.group(2));
    if (parts.group(3) == null) {
      global.addAll(names);
    } else {
      (parts.group(1).equals("GRANT") ? granted : revoked)
          .computeIfAbsent(parts.group(3).replace("``", "`"), schema -> new HashSet<>())
          .addAll(names);
    }
  }

  private boolean matches(String pattern, String schema) {
    if (literalNames) {
      return pattern.equals(schema);
    }
    return schema.matches(
        parts(pattern)
            .map(
                part ->
                    switch (part) {
                      case "%" -> ".*";
                      case "_" -> ".";
                      default ->
                          Pattern.quote(
                              part.startsWith("\\") ? part.substring(part.length() - 1) : part);
                    })
            .collect(joining("", "(?s)", "")));
  }

  /** How much of a pattern comes before its first wildcard; the most if it has none. */
  private static int fixedLength(String pattern) {
    List<String> parts = parts(pattern).toList();
    return IntStream.range(0, parts.size())
        .filter(i -> parts.get(i).equals("%") || parts.get(i).equals("_"))
        .findFirst()
        .orElse(Integer.MAX_VALUE);
  }

  private static Stream<String> parts(String pattern) {
    return PATTERN_PART.matcher(pattern).results().map(MatchResult::group);
  }

  private static String escape(String name) {
    return name.replaceAll("[\\\\_%]", "\\\\$0");
  }

  private static boolean includes(Set<String> privileges, String privilege) {
    return privileges.contains(privilege) || privileges.contains(ALL);
  }
}
