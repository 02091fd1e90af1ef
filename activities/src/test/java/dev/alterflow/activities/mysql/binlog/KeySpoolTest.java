package dev.alterflow.activities.mysql.binlog;

import static org.assertj.core.api.Assertions.assertThat;

import dev.alterflow.activities.mysql.key.Key;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("unit")
class KeySpoolTest {
  /** MySQL logs undone rows only if their statement also wrote to a table that cannot roll back. */
  @Test
  void undoneChangesKeepTheirKeysButInsertedNothing() {
    Map<String, Boolean> inserted = new HashMap<>();
    try (KeySpool spool = new KeySpool()) {
      spool.add(new Key(List.of("1")), true);
      spool.add(new Key(List.of("2")), true);
      spool.undoFrom(1);
      spool.add(new Key(List.of("3")), true);
      spool.forEach((key, isNew) -> inserted.put(key.literals().get(0), isNew));
    }
    assertThat(inserted).isEqualTo(Map.of("1", true, "2", false, "3", true));
  }
}
