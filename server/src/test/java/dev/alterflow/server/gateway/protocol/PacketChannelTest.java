package dev.alterflow.server.gateway.protocol;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.ProtocolException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Properties of the framing and of the fields, on seeded random input. */
@Tag("unit")
class PacketChannelTest {
  private static final int FRAME = PacketChannel.MAX_FRAME;

  @Test
  void wipesWhatItHasReadAndKeepsTheRest() throws IOException {
    List<byte[]> buffers = new ArrayList<>();
    byte[] input = {2, 0, 0, 0, 'p', 'w', 1, 0, 0, 1, 'x'};
    InputStream in =
        new ByteArrayInputStream(input) {
          @Override
          public synchronized int read(byte[] buffer, int offset, int length) {
            buffers.add(buffer);
            return super.read(buffer, offset, length);
          }
        };
    PacketChannel channel = new PacketChannel(in, OutputStream.nullOutputStream());
    channel.next();
    channel.read(2);
    channel.wipe();
    assertThat(buffers.get(0)).doesNotContain('p', 'w');
    assertThat(channel.next()).isEqualTo('x');
  }

  @Test
  void packetsSurviveAnyFragmentation() throws IOException {
    for (int seed = 0; seed < 100; seed++) {
      Random random = new Random(seed);
      List<byte[]> packets =
          Stream.generate(() -> bytes(random, random.nextInt(1 << random.nextInt(18))))
              .limit(12)
              .toList();
      assertRelayed(packets, random);
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {FRAME - 1, FRAME, FRAME + 1, 2 * FRAME})
  void packetsSurviveTheEndOfAFrame(int length) throws IOException {
    Random random = new Random(length);
    assertRelayed(List.of(bytes(random, length), new byte[0], bytes(random, 3)), random);
  }

  @Test
  void noiseGivesOnlyBoundedPacketsAndThenAnError() {
    for (int seed = 0; seed < 2000; seed++) {
      Random random = new Random(seed);
      byte[] noise = bytes(random, random.nextInt(300));
      // Zeros make lengths that are small enough to be believed.
      IntStream.range(0, noise.length)
          .filter(i -> random.nextInt(3) > 0)
          .forEach(i -> noise[i] = 0);
      PacketChannel channel =
          new PacketChannel(fragmented(noise, random), OutputStream.nullOutputStream());
      assertThatThrownBy(
              () -> {
                for (int packet = 0; packet <= noise.length; packet++) {
                  channel.next();
                  assertThat(channel.read(100).length).isLessThanOrEqualTo(100);
                }
              },
              "seed %d",
              seed)
          .isInstanceOfAny(EOFException.class, ProtocolException.class);
    }
  }

  @Test
  void fieldsReadAsTheyWereWrittenAndNeverBeyondTheEnd() throws IOException {
    for (int seed = 0; seed < 2000; seed++) {
      Random random = new Random(seed);
      long number = random.nextLong() >>> random.nextInt(64);
      byte[] value = bytes(random, random.nextInt(600));
      byte[] packet =
          new PayloadBuilder()
              .lengthEncoded(number)
              .lengthEncoded(value.length)
              .bytes(value)
              .build();
      Payload whole = new Payload(packet);
      assertThat(whole.lengthEncoded()).as("seed %d", seed).isEqualTo(number);
      assertThat(whole.valueOrNull()).as("seed %d", seed).isEqualTo(value);
      assertThat(whole.atEnd()).isTrue();

      Payload cut = new Payload(packet, 0, random.nextInt(packet.length));
      assertThatThrownBy(
              () -> {
                cut.lengthEncoded();
                cut.valueOrNull();
              },
              "seed %d",
              seed)
          .isInstanceOf(ProtocolException.class);
    }
  }

  /** Writes the packets, relays them through a second channel, and reads them from a third. */
  private static void assertRelayed(List<byte[]> packets, Random random) throws IOException {
    ByteArrayOutputStream sent = new ByteArrayOutputStream();
    PacketChannel sender = new PacketChannel(InputStream.nullInputStream(), sent);
    for (byte[] packet : packets) {
      sender.write(packet);
    }
    sender.flush();

    ByteArrayOutputStream relayed = new ByteArrayOutputStream();
    PacketChannel in =
        new PacketChannel(fragmented(sent.toByteArray(), random), OutputStream.nullOutputStream());
    PacketChannel out = new PacketChannel(InputStream.nullInputStream(), relayed);
    for (byte[] packet : packets) {
      assertThat(in.next()).isEqualTo(packet.length == 0 ? -1 : packet[0] & 0xFF);
      in.copyTo(out);
    }
    out.flush();
    assertThat(Arrays.mismatch(relayed.toByteArray(), sent.toByteArray())).isEqualTo(-1);

    PacketChannel receiver =
        new PacketChannel(
            fragmented(relayed.toByteArray(), random), OutputStream.nullOutputStream());
    for (byte[] packet : packets) {
      receiver.next();
      if (random.nextInt(4) == 0) {
        receiver.skip();
      } else {
        assertThat(Arrays.mismatch(receiver.read(packet.length), packet)).isEqualTo(-1);
      }
    }
    assertThatThrownBy(receiver::next).isInstanceOf(EOFException.class);
  }

  private static InputStream fragmented(byte[] bytes, Random random) {
    return new ByteArrayInputStream(bytes) {
      @Override
      public synchronized int read(byte[] into, int offset, int length) {
        return super.read(
            into, offset, Math.min(length, 1 + random.nextInt(1 << random.nextInt(17))));
      }
    };
  }

  private static byte[] bytes(Random random, int length) {
    byte[] bytes = new byte[length];
    random.nextBytes(bytes);
    return bytes;
  }
}
