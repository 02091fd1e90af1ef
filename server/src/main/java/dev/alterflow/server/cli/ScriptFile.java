package dev.alterflow.server.cli;

import static java.nio.charset.StandardCharsets.UTF_16BE;
import static java.nio.charset.StandardCharsets.UTF_16LE;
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
 * Reads a script in UTF-8 or UTF-16. Other encodings are refused, as a wrong guess would put
 * garbled names, defaults and comments into the schema.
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
    String text = decode(name, bytes, encoding(name, bytes));
    return text.startsWith(BYTE_ORDER_MARK) ? text.substring(1) : text;
  }

  /** A script opens with a byte-order mark or an ASCII character, so its first bytes tell. */
  private static Charset encoding(String name, byte[] bytes) {
    String start = HexFormat.of().formatHex(bytes, 0, Math.min(4, bytes.length));
    if (start.matches("fffe0000|0000feff|(?!00)..000000|000000(?!00)..")) {
      throw refusal(name, "it is in UTF-32 from line 1 on. Save it as UTF-8");
    }
    if (start.matches("1f8b.*|504b0304|28b52ffd|fd377a58")) {
      throw refusal(name, "it is compressed. Unpack it first");
    }
    if (start.matches("(fffe|(?!00)..00).*")) {
      return UTF_16LE;
    }
    return start.matches("(feff|00(?!00)..).*") ? UTF_16BE : UTF_8;
  }

  private static String decode(String name, byte[] bytes, Charset encoding) {
    ByteBuffer input = ByteBuffer.wrap(bytes);
    CharBuffer output = CharBuffer.allocate(bytes.length);
    boolean broken = encoding.newDecoder().decode(input, output, true).isError();
    String text = output.flip().toString();
    // UTF-16 that was appended to UTF-8, as PowerShell's >> does, is valid UTF-8 full of these.
    int zero = text.indexOf('\0');
    if (zero >= 0) {
      throw refusal(
          name,
          "line "
              + lineAt(text, zero)
              + " has a zero byte, so it is not text or mixes encodings. Save it as UTF-8");
    }
    if (broken) {
      throw refusal(
          name,
          "line %s is not valid %s (byte 0x%02X), so it is damaged or in another encoding%s. Save it as UTF-8"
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
