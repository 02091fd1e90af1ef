package dev.alterflow.activities.mysql.key;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import com.google.common.primitives.Bytes;
import dev.alterflow.activities.mysql.TableName;
import dev.alterflow.activities.mysql.catalog.Column;
import dev.alterflow.activities.mysql.catalog.Index;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * One column of a key, and how MySQL is asked to compare it.
 *
 * @param prefix how many characters the index holds; 0 for all
 * @param rangesByPrefix whether ranges follow the order of the prefixes, not of the whole values
 * @param live null unless the copy changes this column's collation; see {@link RecollatedText}
 */
record KeyColumn(
    TableName table,
    Column column,
    KeyType type,
    int prefix,
    boolean descending,
    boolean rangesByPrefix,
    @Nullable Column live) {
  /** MySQL compares a SET with a number as a DOUBLE, which has this many bits. */
  private static final int MAX_SET_MEMBERS = 53;

  /** Beyond this, listing every value of a SET costs more than the index saves. */
  private static final int MAX_LISTED_SET_MEMBERS = 10;

  private static final Pattern LABEL = Pattern.compile("'((?:[^']++|'')*+)'");

  static KeyColumn of(TableName table, Column column, Index.Part part) {
    TextPrefix text = new TextPrefix(table.column(column.name()), column, part.prefix());
    return new KeyColumn(
        table,
        column,
        KeyType.of(column).orElseThrow(),
        part.prefix(),
        part.descending(),
        text.suitsPrefixOrder(),
        null);
  }

  /** Says why a column cannot be part of a key, if so. */
  static Optional<String> obstacle(Column column) {
    if (KeyType.of(column).isEmpty()) {
      return Optional.of("is a " + column.dataType().toUpperCase(Locale.ROOT));
    } else if (column.extra().contains("VIRTUAL GENERATED")) {
      return Optional.of("is virtual");
    } else if (column.dataType().equals("set") && labels(column).size() > MAX_SET_MEMBERS) {
      return Optional.of("is a SET of more than " + MAX_SET_MEMBERS + " members");
    }
    return Optional.empty();
  }

  static List<String> labels(Column column) {
    return LABEL.matcher(column.columnType()).results().map(label -> label.group(1)).toList();
  }

  static String collation(Column column) {
    return requireNonNullElse(column.collation(), "binary");
  }

  String name() {
    return table.column(column.name());
  }

  /** Returns this column in another table, where ranges must keep their order. */
  KeyColumn as(TableName other, Column changed, int newPrefix) {
    return new KeyColumn(
        other,
        changed,
        KeyType.of(changed).orElseThrow(),
        newPrefix,
        descending,
        rangesByPrefix,
        live);
  }

  KeyColumn recollated(Column liveColumn) {
    return new KeyColumn(table, column, type, prefix, descending, rangesByPrefix, liveColumn);
  }

  String ordering() {
    return sortValue() + (descending ? " DESC" : "");
  }

  String reverseOrdering() {
    return sortValue() + (descending ? "" : " DESC");
  }

  private String sortValue() {
    return rangesByPrefix ? textPrefix().left(name()) : name();
  }

  /** Wraps an expression of this column's type so that {@link #read} gets its exact value. */
  String select(String expression) {
    if (live != null) {
      return recollatedText().bytes(expression);
    }
    return switch (type) {
      case BIT, ENUM, SET -> "CAST(" + expression + " AS UNSIGNED)";
      default -> "CAST(" + expression + " AS BINARY)";
    };
  }

  String read(byte @Nullable [] value) {
    if (value == null) {
      return Literals.NULL;
    }
    return switch (type) {
      case NUMBER, YEAR, BIT, ENUM, SET ->
          Literals.number(new BigDecimal(new String(value, UTF_8)));
      case DATE, TIMESTAMP -> Literals.date(new String(value, UTF_8));
      case TIME -> Literals.time(new String(value, UTF_8));
      case TEXT, BYTES -> Literals.string(requireNonNullElse(live, column), value);
    };
  }

  /** The value that a row gets when the column has no default and the SQL mode is not strict. */
  String implicitDefault() {
    return switch (type) {
      case NUMBER, YEAR, BIT, SET -> "0";
      case ENUM -> "1";
      case DATE, TIMESTAMP -> Literals.date("0000-00-00");
      case TIME -> Literals.time("00:00:00");
      case TEXT, BYTES -> Literals.string(column, new byte[0]);
    };
  }

  String isAnyOf(Collection<String> literals) {
    List<String> terms = new ArrayList<>();
    List<String> plain = new ArrayList<>();
    for (String literal : literals) {
      if (literal.equals(Literals.NULL)) {
        terms.add(name() + " IS NULL");
      } else if (isInvalidDate(literal)) {
        terms.add(InvalidDate.compare(name(), column, "=", literal));
      } else if (type == KeyType.TIME) {
        // IN compares times as text, in which .5 is not .50.
        terms.add(name() + " = " + literal);
      } else if (live != null || !needsFourBytes(literal)) {
        plain.add(literal);
      }
    }
    if (!plain.isEmpty() && live != null) {
      terms.add(recollatedText().isAnyOf(plain));
    } else if (!plain.isEmpty()) {
      terms.add(
          hasTextPrefix()
              ? textPrefix().isAnyOf(plain)
              : name() + " IN (" + String.join(", ", plain) + ")");
    }
    return terms.isEmpty() ? "FALSE" : "(" + String.join(" OR ", terms) + ")";
  }

  /** The column neither precedes nor follows the value, so that the next column decides. */
  String sortsEqualTo(String literal, boolean anyZone) {
    if (anyZone && isInstant(literal)) {
      return TimestampInAnyZone.compare(name(), "=", literal);
    }
    if ((hasTextPrefix() || live != null) && !literal.equals(Literals.NULL)) {
      return compare("=", literal);
    }
    // MySQL sorts by an ENUM or a SET that equals a constant, but not by one that is in a list.
    boolean listed = type == KeyType.ENUM || type == KeyType.SET;
    return isAnyOf(Collections.nCopies(listed ? 2 : 1, literal));
  }

  String follows(String literal, boolean anyZone) {
    if (anyZone && isInstant(literal)) {
      return TimestampInAnyZone.compare(name(), descending ? "<" : ">", literal);
    }
    return descending ? below(literal, false) : above(literal, false);
  }

  String precedes(String literal, boolean orEqual, boolean anyZone) {
    if (anyZone && isInstant(literal)) {
      return TimestampInAnyZone.compare(
          name(), (descending ? ">" : "<") + (orEqual ? "=" : ""), literal);
    }
    return descending ? above(literal, orEqual) : below(literal, orEqual);
  }

  /** Returns a condition that looks this column's value up in the index of the other. */
  String equalTo(KeyColumn other) {
    String value = name();
    if (other.live != null) {
      return other.recollatedText().equalTo(value);
    } else if (type == KeyType.ENUM || type == KeyType.SET) {
      value = select(value);
    } else if (type == KeyType.TEXT && !collation(column).equals(collation(other.column))) {
      value =
          "CONVERT(%s USING %s) COLLATE %s"
              .formatted(value, other.column.characterSet(), other.column.collation());
    }
    return other.name() + " = " + value;
  }

  /**
   * Returns a condition like {@link #equalTo} that the other's index cannot serve. There is none
   * where equal values could be spelled differently in the two columns.
   */
  Optional<String> unindexedEqualTo(KeyColumn other) {
    // A range of a nullable column has an IS NULL in it, for which an outer join uses no index.
    // Each chunk would then read the whole rest of the other table.
    if (other.column.nullable()) {
      return Optional.empty();
    }
    if (isInteger() && other.isInteger()) {
      return Optional.of(other.name() + " + 0 = " + name());
    }
    boolean alike =
        (type == KeyType.TEXT || type == KeyType.BYTES || type == KeyType.DATE)
            && column.columnType().equals(other.column.columnType())
            && collation(column).equals(collation(other.column))
            && prefix + other.prefix == 0;
    return alike
        ? Optional.of(other.select(other.name()) + " = " + select(name()))
        : Optional.empty();
  }

  private boolean isInteger() {
    return type == KeyType.NUMBER && !column.dataType().equals("decimal");
  }

  String describe(String literal) {
    String shown = Literals.readable(literal);
    if ((type == KeyType.ENUM || type == KeyType.SET) && !literal.equals(Literals.NULL)) {
      long value = Long.parseLong(literal);
      List<String> labels = labels(column);
      shown =
          IntStream.range(0, labels.size())
              .filter(i -> type == KeyType.ENUM ? value == i + 1L : (value >>> i & 1) == 1)
              .mapToObj(labels::get)
              .collect(joining(",", "'", "'"));
    }
    return column.name() + " = " + shown;
  }

  private String above(String literal, boolean orEqual) {
    if (literal.equals(Literals.NULL)) {
      return orEqual ? "TRUE" : name() + " IS NOT NULL";
    }
    return compare(orEqual ? ">=" : ">", literal);
  }

  private String below(String literal, boolean orEqual) {
    if (literal.equals(Literals.NULL)) {
      return orEqual ? name() + " IS NULL" : "FALSE";
    }
    String comparison = compare(orEqual ? "<=" : "<", literal);
    return column.nullable() ? "(" + comparison + " OR " + name() + " IS NULL)" : comparison;
  }

  private String compare(String operator, String literal) {
    if (isInvalidDate(literal)) {
      return InvalidDate.compare(name(), column, operator, literal);
    } else if (live != null) {
      return name() + " " + operator + " " + recollatedText().constant(literal);
    } else if (rangesByPrefix) {
      return textPrefix().comparePrefixes(operator, literal);
    } else if (hasTextPrefix()) {
      return textPrefix().compareValues(operator, literal);
    } else if (type == KeyType.ENUM) {
      return compareByListing(operator, literal, labels(column).size());
    } else if (type == KeyType.SET) {
      int members = labels(column).size();
      return members <= MAX_LISTED_SET_MEMBERS
          ? compareByListing(operator, literal, (1L << members) - 1)
          : select(name()) + " " + operator + " " + literal;
    }
    return name() + " " + operator + " " + literal;
  }

  /** MySQL uses an index on an ENUM or a SET only for equality. */
  private String compareByListing(String operator, String literal, long highest) {
    long value = Long.parseLong(literal);
    long step = operator.endsWith("=") ? 0 : 1;
    LongStream values =
        operator.startsWith(">")
            ? LongStream.rangeClosed(value + step, highest)
            : LongStream.rangeClosed(0, Math.min(value - step, highest));
    return isAnyOf(values.mapToObj(Long::toString).toList());
  }

  private boolean isInstant(String literal) {
    return type == KeyType.TIMESTAMP && !literal.equals(Literals.NULL) && !isInvalidDate(literal);
  }

  /**
   * Whether this is a utf8mb3 column, and the key has a character that it cannot hold. A revert
   * from utf8mb4 meets such keys, and MySQL fails a comparison with one instead of finding no row.
   */
  private boolean needsFourBytes(String literal) {
    return type == KeyType.TEXT
        && collation(column).matches("utf8(mb3)?_.*")
        && Bytes.asList(Literals.bytes(literal)).stream().anyMatch(each -> (each & 0xF0) == 0xF0);
  }

  private boolean hasTextPrefix() {
    return type == KeyType.TEXT && prefix > 0;
  }

  private RecollatedText recollatedText() {
    return new RecollatedText(name(), column, requireNonNull(live));
  }

  private TextPrefix textPrefix() {
    return new TextPrefix(name(), column, prefix);
  }

  private static boolean isInvalidDate(String literal) {
    return literal.startsWith("'");
  }
}
