package dev.alterflow.server.gateway.protocol;

import java.net.ProtocolException;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Reads the fields of a packet in order. No length in it can lead beyond its end. */
public final class Payload {
  private static final int NULL = 0xFB;

  private final byte[] bytes;
  private final int start;
  private final int end;
  private int position;

  public Payload(byte[] bytes) {
    this(bytes, 0, bytes.length);
  }

  Payload(byte[] bytes, int start, int end) {
    this.bytes = bytes;
    this.start = start;
    this.end = end;
    this.position = start;
  }

  public boolean atEnd() {
    return position == end;
  }

  int offset() {
    return position - start;
  }

  public Payload skip(int count) throws ProtocolException {
    position += require(count);
    return this;
  }

  /** Reads an unsigned little-endian integer of that many bytes. */
  public long fixed(int size) throws ProtocolException {
    require(size);
    long value = 0;
    for (int i = 0; i < size; i++) {
      value |= (bytes[position++] & 0xFFL) << (8 * i);
    }
    return value;
  }

  public long lengthEncoded() throws ProtocolException {
    int first = (int) fixed(1);
    return switch (first) {
      case 0xFC -> fixed(2);
      case 0xFD -> fixed(3);
      case 0xFE -> fixed(8);
      case NULL, 0xFF -> throw new ProtocolException("A length is malformed");
      default -> first;
    };
  }

  /** Reads one value of a row in the text protocol. */
  byte @Nullable [] valueOrNull() throws ProtocolException {
    if (!atEnd() && (bytes[position] & 0xFF) == NULL) {
      position++;
      return null;
    }
    return bytes(lengthEncoded());
  }

  public byte[] bytes(long count) throws ProtocolException {
    int from = position;
    position += require(count);
    return Arrays.copyOfRange(bytes, from, position);
  }

  /** Reads up to a NUL byte, or up to the end where a peer leaves the last one out. */
  public byte[] nulTerminated() {
    int from = position;
    while (position < end && bytes[position] != 0) {
      position++;
    }
    byte[] text = Arrays.copyOfRange(bytes, from, position);
    position = Math.min(end, position + 1);
    return text;
  }

  public byte[] rest() throws ProtocolException {
    return bytes(end - position);
  }

  private int require(long count) throws ProtocolException {
    if (count < 0 || count > end - position) {
      throw new ProtocolException("A packet ends too early");
    }
    return (int) count;
  }
}
