package dev.alterflow.server.cli;

import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.alterflow.api.AlterflowException;
import dev.alterflow.api.ErrorCode;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.Charset;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.HexFormat;

/**
 * Reads a script in UTF-8, or in UTF-16 with a byte-order mark. Other encodings are refused, as a
 * wrong guess would put garbled names, defaults and comments into the schema.
 */
final class ScriptFile {
  static final int MAX_BYTES = 16 << 20;
  private static final String BYTE_ORDER_MARK = Character.toString(0xFEFF);

  private ScriptFile() {}

  static String read(Path file) {
    try (InputStream in = Files.newInputStream(file)) {
      return read(file.toString(), in);
    } catch (NoSuchFileException e) {
      throw refusal(file.toString(), "there is no such file");
    } catch (AccessDeniedException e) {
      throw refusal(file.toString(), "permission is denied");
    } catch (IOException e) {
      throw refusal(file.toString(), String.valueOf(e.getMessage()));
    }
  }

  static String read(String name, InputStream in) {
    byte[] bytes;
    try {
      bytes = in.readNBytes(MAX_BYTES + 1);
    } catch (IOException e) {
      throw refusal(name, String.valueOf(e.getMessage()));
    }
    if (bytes.length > MAX_BYTES) {
      throw new AlterflowException(
          ErrorCode.TOO_LARGE,
          "Cannot read "
              + name
              + ": it is over 16 MiB. Split it; if it is a dump, make it with --no-data");
    }
    String text = decode(name, bytes, encoding(bytes));
    return text.startsWith(BYTE_ORDER_MARK) ? text.substring(1) : text;
  }

  private static Charset encoding(byte[] bytes) {
    String mark = HexFormat.of().formatHex(bytes, 0, Math.min(2, bytes.length));
    return mark.equals("fffe") || mark.equals("feff") ? UTF_16 : UTF_8;
  }

  private static String decode(String name, byte[] bytes, Charset encoding) {
    ByteBuffer input = ByteBuffer.wrap(bytes);
    CharBuffer output = CharBuffer.allocate(bytes.length);
    boolean broken = encoding.newDecoder().decode(input, output, true).isError();
    String text = output.flip().toString();
    // UTF-16 without its mark, as PowerShell's >> appends it, passes for UTF-8 full of zero bytes.
    int zero = text.indexOf('\0');
    if (zero >= 0) {
      throw refusal(
          name,
          "line "
              + lineAt(text, zero)
              + " has a zero byte, so it is compressed, not text, or not all in one encoding. Save it as plain UTF-8");
    }
    if (broken) {
      throw refusal(
          name,
          "line %s is not valid %s (byte 0x%02X), so it is damaged, compressed or in another encoding%s. Save it as UTF-8"
              .formatted(
                  lineAt(text, text.length()),
                  encoding,
                  bytes[input.position()],
                  encoding.equals(UTF_8) ? ", such as Windows-1252" : ""));
    }
    return text;
  }

  private static long lineAt(String text, int offset) {
    return (text.substring(0, offset) + ".").lines().count();
  }

  private static AlterflowException refusal(String name, String reason) {
    return new AlterflowException(ErrorCode.INVALID_REQUEST, "Cannot read " + name + ": " + reason);
  }
}
