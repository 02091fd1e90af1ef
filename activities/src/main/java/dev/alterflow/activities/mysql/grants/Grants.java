package dev.alterflow.activities.mysql.grants;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.google.common.base.CharMatcher;
import com.google.common.collect.HashMultimap;
import com.google.common.collect.SetMultimap;
import com.google.common.collect.TreeMultimap;
import dev.alterflow.activities.mysql.sql.Cursor;
import dev.alterflow.activities.mysql.sql.Dialect;
import dev.alterflow.activities.mysql.sql.ObjectName;
import dev.alterflow.activities.mysql.sql.Token;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * What an account may do, read from SHOW GRANTS, which includes the session's active roles. In
 * doubt it finds too little: privileges on single columns, for example, don't count.
 */
public final class Grants {
  private static final Pattern PATTERN_PART = Pattern.compile("(?s)\\\\?.");
  private static final String ALL = "ALL PRIVILEGES";

  private final boolean foldsNames;
  private final boolean literalNames;
  private final boolean rolesActive;
  private final Set<String> global = new HashSet<>();
  private final SetMultimap<String, String> granted = TreeMultimap.create();
  private final SetMultimap<String, String> revoked = TreeMultimap.create();
  private final SetMultimap<ObjectName, String> onObjects = HashMultimap.create();

  /**
   * Reads the lines of SHOW GRANTS.
   *
   * @param literalNames whether partial_revokes is on, so that % and _ stand for themselves
   */
  public Grants(
      List<String> lines,
      Dialect dialect,
      boolean foldsNames,
      boolean literalNames,
      boolean rolesActive) {
    this.rolesActive = rolesActive;
    this.foldsNames = foldsNames;
    this.literalNames = literalNames;
    lines.forEach(line -> add(new Cursor(line, dialect)));
  }

  /** Whether it has any of these privileges on the server as a whole. */
  public boolean hasGlobal(String... anyOf) {
    return Stream.of(anyOf).anyMatch(privilege -> includes(global, privilege));
  }

  public boolean has(String privilege, String schema) {
    boolean restricted =
        revoked.keySet().stream()
            .anyMatch(key -> key.equalsIgnoreCase(schema) && includes(revoked.get(key), privilege));
    // Roles can add up to both a revoke and a grant on one schema. MySQL may then obey the revoke.
    if (restricted || hasGlobal(privilege)) {
      return !restricted;
    }
    List<String> candidates = grantsThatMayApply(folded(schema));
    return !candidates.isEmpty()
        && candidates.stream().allMatch(key -> isGrantedOn(key, privilege));
  }

  /** Whether it has the privilege on a table or a routine, by a grant of any level. */
  public boolean has(String privilege, ObjectName object) {
    // With a role active, MySQL 9.6 does not always honour a grant on one routine.
    boolean counts = object.kind() == ObjectName.Kind.TABLE || !rolesActive;
    return has(privilege, object.schema())
        || (counts && includes(onObjects.get(key(object)), privilege));
  }

  /** The names and patterns of schemas that its grants spell out. */
  public Set<String> schemaPatterns() {
    return granted.keySet();
  }

  public boolean isGrantedOn(String schemaPattern, String privilege) {
    return includes(granted.get(schemaPattern), privilege);
  }

  /** The schemas that a partial revoke takes something from. */
  public Set<String> restrictedSchemas() {
    return revoked.keySet();
  }

  private void add(Cursor line) {
    boolean revokes = line.next().is("REVOKE");
    List<String> privileges = privileges(line);
    // The grant of a role has no ON, and that of a proxy names an account.
    if (!line.accept("ON") || privileges.contains("PROXY")) {
      return;
    }
    if (line.accept("*", ".", "*")) {
      global.addAll(privileges);
      return;
    }
    Token kind = line.peek(1).is(".") ? null : line.next();
    String schema = line.next().unquoted();
    if (line.accept(".", "*")) {
      (revokes ? revoked : granted).putAll(schema, privileges);
    } else if (line.accept(".") && (kind == null || kind.is("FUNCTION") || kind.is("PROCEDURE"))) {
      ObjectName.Kind object =
          kind == null ? ObjectName.Kind.TABLE : ObjectName.Kind.valueOf(kind.key());
      onObjects.putAll(key(new ObjectName(object, schema, line.next().unquoted())), privileges);
    }
  }

  /** Leaves out those that a list of columns follows. */
  private static List<String> privileges(Cursor line) {
    List<String> privileges = new ArrayList<>();
    do {
      List<String> words = new ArrayList<>();
      while (line.peek().kind() == Token.Kind.WORD && !line.at("ON")) {
        words.add(line.next().key());
      }
      if (line.accept("(")) {
        line.skipPast(")");
      } else {
        privileges.add(String.join(" ", words));
      }
    } while (line.accept(","));
    return privileges;
  }

  private ObjectName key(ObjectName object) {
    boolean table = object.kind() == ObjectName.Kind.TABLE;
    return new ObjectName(
        object.kind(),
        folded(object.schema()),
        table ? folded(object.name()) : object.name().toLowerCase(Locale.ROOT));
  }

  private String folded(String name) {
    return foldsNames ? name.toLowerCase(Locale.ROOT) : name;
  }

  /**
   * Of several grants that match a schema, MySQL applies only one. That is the most specific one,
   * unless a role is active: then it is a plain name, or else any pattern, in any letter case.
   */
  private List<String> grantsThatMayApply(String schema) {
    List<String> matching = granted.keySet().stream().filter(key -> matches(key, schema)).toList();
    if (!rolesActive || matching.isEmpty()) {
      int best = matching.stream().mapToInt(Grants::fixedLength).max().orElse(0);
      return matching.stream().filter(key -> fixedLength(key) == best).toList();
    }
    if (matching.contains(schema) && CharMatcher.anyOf("%_").matchesNoneOf(schema)) {
      return List.of(schema);
    }
    return granted.keySet().stream()
        .filter(
            key ->
                matching.contains(key)
                    || matches(key.toLowerCase(Locale.ROOT), schema.toLowerCase(Locale.ROOT)))
        .toList();
  }

  private boolean matches(String pattern, String schema) {
    if (literalNames) {
      return pattern.equals(schema);
    }
    return bytes(schema)
        .matches(
            parts(pattern)
                .map(
                    part ->
                        switch (part.group()) {
                          case "%" -> ".*";
                          case "_" -> ".";
                          default ->
                              Pattern.quote(part.group().substring(part.group().length() - 1));
                        })
                .collect(joining("", "(?s)", "")));
  }

  /** How much of a pattern comes before its first wildcard; the most if it has none. */
  private static int fixedLength(String pattern) {
    return parts(pattern)
        .filter(part -> part.group().equals("%") || part.group().equals("_"))
        .mapToInt(MatchResult::start)
        .findFirst()
        .orElse(Integer.MAX_VALUE);
  }

  private static Stream<MatchResult> parts(String pattern) {
    return PATTERN_PART.matcher(bytes(pattern)).results();
  }

  /** In a grant, the wildcard _ stands for one byte, so it does not match a letter such as é. */
  private static String bytes(String name) {
    return new String(name.getBytes(UTF_8), ISO_8859_1);
  }

  private static boolean includes(Set<String> privileges, String privilege) {
    return privileges.contains(privilege) || privileges.contains(ALL);
  }
}
