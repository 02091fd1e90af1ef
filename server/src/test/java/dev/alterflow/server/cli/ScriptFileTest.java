package dev.alterflow.server.cli;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.primitives.Bytes;
import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.nio.charset.Charset;
import java.nio.file.Path;
import java.util.Arrays;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Tag("unit")
class ScriptFileTest {
  private static final String SCRIPT = "-- one\r\nALTER TABLE größe COMMENT '注文 🙂';\r\n";
  private static final String MARK = Character.toString(0xFEFF);

  @ParameterizedTest
  @ValueSource(strings = {"UTF-8", "UTF-16LE", "UTF-16BE"})
  void takesTheEncodingFromTheByteOrderMark(String encoding) {
    Charset charset = Charset.forName(encoding);

    assertThat(read(SCRIPT.getBytes(UTF_8))).isEqualTo(SCRIPT);
    assertThat(read((MARK + SCRIPT).getBytes(charset))).isEqualTo(SCRIPT);
    assertThat(read(MARK.getBytes(charset))).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {"\n", "\r\n", "\r"})
  void namesTheLineThatIsInAnotherEncoding(String lineEnd) {
    byte[] bytes = String.join(lineEnd, "-- one", "", "é", "ü").getBytes(ISO_8859_1);

    assertThatThrownBy(() -> read(bytes))
        .hasMessage(
            "Cannot read m.sql: line 3 is not valid UTF-8 (byte 0xE9), so it is damaged, compressed or in"
                + " another encoding, such as Windows-1252. Save it as UTF-8");
  }

  @ParameterizedTest
  @ValueSource(strings = {"UTF-16LE", "UTF-16BE", "UTF-32LE", "UTF-32BE"})
  void refusesWideEncodingsWithoutAMark(String encoding) {
    assertThatThrownBy(() -> read(SCRIPT.getBytes(Charset.forName(encoding))))
        .hasMessageContainingAll("line 1 has a zero byte", "Save it as plain UTF-8");
  }

  @Test
  void refusesFilesThatAreMixedCutOffOrCompressed() {
    byte[] wide = SCRIPT.getBytes(UTF_16LE);

    assertThatThrownBy(() -> read(Bytes.concat(SCRIPT.getBytes(UTF_8), wide)))
        .hasMessageContaining("line 3 has a zero byte");
    byte[] marked = (MARK + SCRIPT).getBytes(UTF_16LE);
    assertThatThrownBy(() -> read(Arrays.copyOf(marked, marked.length - 1)))
        .hasMessageContaining("is not valid UTF-16");
    assertThatThrownBy(() -> read((MARK + SCRIPT).getBytes(Charset.forName("UTF-32LE"))))
        .hasMessageContaining("line 1 has a zero byte");
    assertThatThrownBy(() -> read(new byte[] {0x1f, (byte) 0x8b, 8, 0}))
        .hasMessageContaining("is not valid UTF-8");
  }

  @Test
  void stopsReadingAtTheLimit() {
    InputStream endless =
        new InputStream() {
          @Override
          public int read() {
            return ' ';
          }

          @Override
          public int read(byte[] buffer, int offset, int length) {
            Arrays.fill(buffer, offset, offset + length, (byte) ' ');
            return length;
          }
        };

    assertThatThrownBy(() -> ScriptFile.read("m.sql", endless)).hasMessageContaining("over 16 MiB");
    assertThat(read(" ".repeat(ScriptFile.MAX_BYTES).getBytes(UTF_8)).length())
        .isEqualTo(ScriptFile.MAX_BYTES);
  }

  @Test
  void saysWhyAFileCannotBeOpened(@TempDir Path folder) {
    assertThatThrownBy(() -> ScriptFile.read(folder.resolve("m.sql")))
        .hasMessageEndingWith("m.sql: there is no such file");
    assertThatThrownBy(() -> ScriptFile.read(folder))
        .hasMessageStartingWith("Cannot read " + folder);
  }

  private static String read(byte[] bytes) {
    return ScriptFile.read("m.sql", new ByteArrayInputStream(bytes));
  }
}
