package dev.alterflow.activities.mysql.binlog;

import dev.alterflow.activities.mysql.TableName;
import dev.alterflow.activities.mysql.binlog.ParentTable.Image;
import dev.alterflow.activities.mysql.catalog.Column;
import dev.alterflow.activities.mysql.key.Key;
import dev.alterflow.activities.mysql.key.KeyType;
import dev.alterflow.activities.mysql.key.Literals;
import dev.alterflow.activities.mysql.key.RowKey;
import dev.alterflow.api.AlterflowException;
import dev.alterflow.api.ErrorCode;
import java.io.IOException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Finds the keys in the row events of one table. Other values and other tables are not decoded. */
final class RowEvents {
  enum Kind {
    INSERT,
    UPDATE,
    PARTIAL_UPDATE,
    DELETE
  }

  private static final long NO_TABLE = -1;
  private static final int PARTIAL_JSON = 1;

  private final WatchedTable table;

  /** The columns that are decoded, of which the first {@code keySize} are the key. */
  private final List<Column> decoded;

  private final int keySize;
  private final List<KeyType> types;
  private final List<String> expectedTypes;
  private final Key defaults;

  /** Whether this is the stream's own table, whose keys it delivers. */
  private final boolean deliversKeys;

  private final @Nullable ParentTable parent;

  /** For each column, its place among the decoded ones or -1. */
  private final int[] places;

  private long tableId = NO_TABLE;
  private boolean isAsDefined;
  private List<LoggedColumn> columns = List.of();

  RowEvents(WatchedTable table, RowKey key, Key defaults) {
    this(table, key.columns(), key.columns().size(), defaults, true, null);
  }

  /** Reads a parent's events. If the stream's table is its own parent, it delivers both. */
  RowEvents(WatchedTable table, ParentTable parent, Key defaults, boolean deliversKeys) {
    this(table, parent.columns(), parent.keySize(), defaults, deliversKeys, parent);
  }

  private RowEvents(
      WatchedTable table,
      List<Column> wanted,
      int keySize,
      Key defaults,
      boolean deliversKeys,
      @Nullable ParentTable parent) {
    this.table = table;
    this.keySize = keySize;
    this.defaults = defaults;
    this.deliversKeys = deliversKeys;
    this.parent = parent;
    List<Column> defined = table.definition().columns();
    decoded =
        wanted.stream().map(each -> table.definition().column(each.name()).orElseThrow()).toList();
    types = decoded.stream().map(column -> KeyType.of(column).orElseThrow()).toList();
    places = defined.stream().mapToInt(decoded::indexOf).toArray();
    expectedTypes = defined.stream().map(LoggedColumn::typeOf).toList();
  }

  boolean isFor(long id) {
    return id == tableId;
  }

  /** Reads the rest of a table map, which gives a table the id that the next row events use. */
  void map(long id, TableName name, EventBody event) throws IOException {
    if (!table.name().is(name)) {
      tableId = id == tableId ? NO_TABLE : tableId;
      return;
    }
    byte[] codes = event.bytes(event.lengthEncoded());
    long afterMetadata = -event.lengthEncoded() + event.remaining();
    List<LoggedColumn> logged = new ArrayList<>();
    for (byte code : codes) {
      logged.add(LoggedColumn.read(code & 0xFF, event));
    }
    if (event.remaining() != afterMetadata) {
      throw new UndecodableEvent("a table map describes its columns in an unknown way");
    }
    isAsDefined = matchesDefinition(logged, bits(event, codes.length));
    columns = logged;
    tableId = id;
  }

  /**
   * Reads a row event of this table, from after its table id and flags.
   *
   * @param version2 whether it is of the second version, which has a header of varying length
   */
  void read(EventBody event, Kind kind, boolean version2, Transaction into) throws IOException {

    // Not at the table map: under LOCK TABLES, as in a swap, even a table without changes gets one.
    if (!isAsDefined) {
      throw table.changedOutside(
          "the binary log shows it with other columns than the job knows",
          "Submit the change again, and let nothing else alter the table meanwhile");
    }
    event.skipExactly(version2 ? event.littleEndian(2) - 2 : 0);
    if (event.lengthEncoded() != columns.size()) {
      throw new UndecodableEvent("a row event does not match its table map");
    }
    boolean updates = kind == Kind.UPDATE || kind == Kind.PARTIAL_UPDATE;
    BitSet present = bits(event, columns.size());
    BitSet presentAfter = updates ? bits(event, columns.size()) : present;
    if (kind != Kind.INSERT) {
      requireKey(present);
    }
    // A minimal image of a row of nothing but defaults takes no bytes, but is still a row.
    do {
      Image row = new Image(image(event, present, defaults), present);
      Image after = row;
      if (updates) {
        if (kind == Kind.PARTIAL_UPDATE) {
          skipPartialHeader(event);
        }
        after = new Image(image(event, presentAfter, row.values()), presentAfter);
      }
      deliver(kind, row, after, into);
    } while (event.remaining() > 0 && !present.isEmpty());
  }

  private void deliver(Kind kind, Image row, Image after, Transaction into) {
    if (deliversKeys) {
      Key key = keyOf(row);
      Key newKey = keyOf(after);
      into.add(key, kind == Kind.INSERT);
      if (!newKey.equals(key)) {
        // Whatever row had this key before, it was another one.
        into.add(newKey, true);
      }
    }
    if (parent != null) {
      switch (kind) {
        case INSERT -> parent.inserted(row, into);
        case DELETE -> parent.deleted(row, into);
        case UPDATE, PARTIAL_UPDATE -> parent.updated(row, after, into);
      }
    }
  }

  private Key keyOf(Image row) {
    return parent == null ? row.values() : new Key(row.values().literals().subList(0, keySize));
  }

  private Key image(EventBody event, BitSet present, Key ifAbsent) throws IOException {
    String[] literals = ifAbsent.literals().toArray(String[]::new);
    BitSet nulls = bits(event, present.cardinality());
    int seen = 0;
    for (int i = present.nextSetBit(0); i >= 0; i = present.nextSetBit(i + 1)) {
      int place = i < places.length ? places[i] : -1;
      boolean isNull = nulls.get(seen++);
      long length = isNull ? 0 : columns.get(i).length(event);
      if (place < 0) {
        event.skipExactly(length);
      } else if (isNull) {
        literals[place] = Literals.NULL;
      } else {
        literals[place] = KeyValues.read(decoded.get(place), types.get(place), length, event);
      }
    }
    return new Key(List.of(literals));
  }

  /** It has a bit for each JSON column of the table, whether or not the image holds it. */
  private void skipPartialHeader(EventBody event) throws IOException {
    long options = event.lengthEncoded();
    if (options == PARTIAL_JSON) {
      event.skipExactly(
          (columns.stream().filter(column -> column.type().equals("json")).count() + 7) / 8);
    } else if (options != 0) {
      throw new UndecodableEvent("a row has the unknown value options " + options);
    }
  }

  private void requireKey(BitSet present) {
    for (Column column : decoded.subList(0, keySize)) {
      if (!present.get(column.position())) {
        throw new AlterflowException(
            ErrorCode.UNSUPPORTED_SERVER,
            "Cannot follow %s: a change was logged without the key column %s. Set binlog_row_image to FULL"
                .formatted(table.name().table(), column.name()));
      }
    }
  }

  /** Some versions log the hidden column of each functional key part, after all others. */
  private boolean matchesDefinition(List<LoggedColumn> logged, BitSet nullable) {
    List<Column> defined = table.definition().columns();
    boolean same = logged.size() == defined.size() || logged.size() == defined.size() + hidden();
    for (int i = 0; same && i < defined.size(); i++) {
      same =
          logged.get(i).type().equals(expectedTypes.get(i))
              && nullable.get(i) == defined.get(i).nullable();
    }
    return same;
  }

  private long hidden() {
    return table.definition().indexes().stream()
        .flatMap(index -> index.parts().stream())
        .filter(part -> part.column() == null)
        .count();
  }

  /** MySQL may set the unused bits of the last byte. */
  private static BitSet bits(EventBody event, int count) throws IOException {
    BitSet bits = BitSet.valueOf(event.bytes((count + 7) / 8));
    bits.clear(count, count + 8);
    return bits;
  }
}
