package dev.alterflow.activities.mysql.key;

import com.mysql.cj.CharsetMapping;
import java.nio.charset.Charset;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Java's counterparts of MySQL's character sets. Key values never pass through them. */
public final class CharacterSets extends CharsetMapping {
  private CharacterSets() {}

  /** Is empty for binary, and for a character set that Java lacks. */
  public static Optional<Charset> find(String name) {
    return name.equals("binary")
        ? Optional.empty()
        : supported(getStaticJavaEncodingForMysqlCharset(name));
  }

  /** Finds the character set of the collation with that id. */
  public static Optional<Charset> ofCollation(int id) {
    return Optional.ofNullable(getStaticMysqlCharsetNameForCollationIndex(id))
        .flatMap(CharacterSets::find);
  }

  private static Optional<Charset> supported(@Nullable String encoding) {
    return Optional.ofNullable(encoding).filter(Charset::isSupported).map(Charset::forName);
  }
}
