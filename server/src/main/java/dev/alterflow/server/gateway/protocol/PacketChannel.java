package dev.alterflow.server.gateway.protocol;

import com.google.common.primitives.Bytes;
import java.io.BufferedOutputStream;
import java.io.ByteArrayInputStream;
import java.io.EOFException;
import java.io.Flushable;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.ProtocolException;
import java.util.Arrays;

/**
 * Reads and writes MySQL's packets on one connection, through buffers of a fixed size. A packet is
 * sent as frames of up to 16 MiB, and a frame of the full length is continued by the next.
 *
 * <p>{@link #next} moves to a packet, and {@link #read}, {@link #copyTo} or {@link #skip} then
 * consumes it. What has been written is sent as soon as a read has to wait, so a short answer costs
 * one system call and a long one is streamed.
 */
public final class PacketChannel implements Flushable {
  public static final int MAX_FRAME = 0xFFFFFF;

  /** Enough to reach the status flags of an OK packet, or the statement id of a command. */
  private static final int HEAD = 24;

  private static final int BUFFER_SIZE = 32 * 1024;

  private final byte[] buffer = new byte[BUFFER_SIZE];
  private InputStream in;
  private OutputStream out;
  private Flushable peer = () -> {};
  private int position;
  private int limit;
  private int length;
  private int sequence;

  public PacketChannel(InputStream in, OutputStream out) {
    this.in = in;
    this.out = new BufferedOutputStream(out, BUFFER_SIZE);
  }

  /** Makes each channel send what the other holds before it waits, as the answer depends on it. */
  public static void pair(PacketChannel one, PacketChannel other) {
    one.peer = other;
    other.peer = one;
  }

  /** Moves to the next packet, and returns its first byte, or -1 if it is empty. */
  public int next() throws IOException {
    nextFrame();
    fill(Math.min(length, HEAD));
    return length == 0 ? -1 : buffer[position] & 0xFF;
  }

  /** The length of the current frame. */
  public int length() {
    return length;
  }

  /** Returns the first bytes of the current packet, and does not consume them. */
  public Payload head() {
    return new Payload(buffer, position, position + Math.min(length, HEAD));
  }

  /** Sets bits in a byte that {@link #head} shows, before the packet is copied. */
  void setBits(int offset, int bits) {
    buffer[position + offset] |= (byte) bits;
  }

  /** Returns the current packet. One that is longer than {@code most} breaks the connection. */
  public byte[] read(int most) throws IOException {
    byte[] packet = new byte[0];
    while (true) {
      if (length > most - packet.length) {
        throw new ProtocolException("A packet is longer than " + most + " bytes");
      }
      byte[] frame = readFrame();
      packet = packet.length == 0 ? frame : Bytes.concat(packet, frame);
      if (!continues()) {
        return packet;
      }
    }
  }

  /** Returns the current frame. {@link #continues} must be called next. */
  public byte[] readFrame() throws IOException {
    return readFrameInto(new byte[length]);
  }

  /** Like {@link #readFrame}, into the start of an array that has room for it. */
  public byte[] readFrameInto(byte[] frame) throws IOException {
    for (int done = 0; done < length; ) {
      int count = available(length - done);
      System.arraycopy(buffer, position, frame, done, count);
      position += count;
      done += count;
    }
    return frame;
  }

  /** After a frame is consumed, moves to the packet's next frame and says whether it has one. */
  public boolean continues() throws IOException {
    if (length < MAX_FRAME) {
      return false;
    }
    nextFrame();
    return true;
  }

  /** Streams the rest of the current packet to another channel. */
  public void copyTo(PacketChannel other) throws IOException {
    do {
      other.writeHeader(length);
      drainFrame(other.out);
    } while (continues());
  }

  public void skip() throws IOException {
    do {
      drainFrame(OutputStream.nullOutputStream());
    } while (continues());
  }

  /** Numbers the next packet as the first of a command. */
  public void startCommand() {
    sequence = 0;
  }

  public void write(byte[] packet) throws IOException {
    int done = 0;
    int count;
    do {
      count = Math.min(packet.length - done, MAX_FRAME);
      writeFrame(packet, done, count);
      done += count;
    } while (count == MAX_FRAME);
  }

  public void writeFrame(byte[] bytes, int offset, int count) throws IOException {
    writeHeader(count);
    out.write(bytes, offset, count);
  }

  @Override
  public void flush() throws IOException {
    out.flush();
  }

  /** Wipes what has been consumed, or a password could stay in the buffer of an idle connection. */
  public void wipe() {
    Arrays.fill(buffer, 0, position, (byte) 0);
    Arrays.fill(buffer, limit, buffer.length, (byte) 0);
  }

  boolean hasBuffered() {
    return position < limit;
  }

  /** Waits for more input if the buffer has room for it. Fails if the peer has gone. */
  void readAhead() throws IOException {
    fill(Math.min(limit - position + 1, buffer.length));
  }

  /** Removes what has been read ahead. After a request for TLS, that is the start of TLS. */
  InputStream takeBuffered() {
    byte[] bytes = Arrays.copyOfRange(buffer, position, limit);
    position = limit;
    return new ByteArrayInputStream(bytes);
  }

  void replaceStreams(InputStream newIn, OutputStream newOut) {
    in = newIn;
    out = new BufferedOutputStream(newOut, BUFFER_SIZE);
  }

  private void nextFrame() throws IOException {
    fill(4);
    Payload header = new Payload(buffer, position, position + 4);
    length = (int) header.fixed(3);
    sequence = (int) header.fixed(1) + 1;
    position += 4;
  }

  private void writeHeader(int count) throws IOException {
    out.write(
        new byte[] {(byte) count, (byte) (count >> 8), (byte) (count >> 16), (byte) sequence++});
  }

  private void drainFrame(OutputStream sink) throws IOException {
    for (int left = length; left > 0; ) {
      int count = available(left);
      sink.write(buffer, position, count);
      position += count;
      left -= count;
    }
  }

  private int available(int wanted) throws IOException {
    fill(1);
    return Math.min(wanted, limit - position);
  }

  private void fill(int wanted) throws IOException {
    if (limit - position >= wanted) {
      return;
    }
    System.arraycopy(buffer, position, buffer, 0, limit - position);
    limit -= position;
    position = 0;
    flush();
    peer.flush();
    while (limit < wanted) {
      int count = in.read(buffer, limit, buffer.length - limit);
      if (count < 0) {
        throw new EOFException("The peer has closed the connection");
      }
      limit += count;
    }
  }
}
