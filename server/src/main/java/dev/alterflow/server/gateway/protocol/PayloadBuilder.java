package dev.alterflow.server.gateway.protocol;

import java.io.ByteArrayOutputStream;

/** Writes the fields of a packet in order. */
public final class PayloadBuilder {
  private final ByteArrayOutputStream out = new ByteArrayOutputStream();

  /** Writes a little-endian integer of that many bytes. */
  public PayloadBuilder fixed(int size, long value) {
    for (int i = 0; i < size; i++) {
      out.write((int) (value >> (8 * i)));
    }
    return this;
  }

  public PayloadBuilder lengthEncoded(long value) {
    if (value < 0 || value > 0xFFFFFF) {
      return fixed(1, 0xFE).fixed(8, value);
    }
    if (value > 0xFFFF) {
      return fixed(1, 0xFD).fixed(3, value);
    }
    return value > 0xFA ? fixed(1, 0xFC).fixed(2, value) : fixed(1, value);
  }

  public PayloadBuilder bytes(byte[] bytes) {
    out.writeBytes(bytes);
    return this;
  }

  public PayloadBuilder nulTerminated(byte[] text) {
    return bytes(text).fixed(1, 0);
  }

  public byte[] build() {
    return out.toByteArray();
  }
}
