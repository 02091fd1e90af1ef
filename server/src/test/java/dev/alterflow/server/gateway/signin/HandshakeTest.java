package dev.alterflow.server.gateway.signin;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.alterflow.server.gateway.protocol.PayloadBuilder;
import dev.alterflow.server.gateway.protocol.Protocol;
import java.net.InetAddress;
import java.net.ProtocolException;
import java.util.Arrays;
import java.util.Random;
import java.util.Set;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("unit")
class HandshakeTest {
  @Test
  void aDamagedResponseIsRefusedOrReachesTheTargetAsItWasRead() throws ProtocolException {
    int refused = 0;
    for (int seed = 0; seed < 5000; seed++) {
      Random random = new Random(seed);
      byte[] valid = response("ann", "proof", Authentication.CACHING_SHA2);
      byte[] packet = Arrays.copyOf(valid, valid.length - random.nextInt(1 << random.nextInt(7)));
      for (int damage = random.nextInt(4); damage > 0; damage--) {
        packet[random.nextInt(packet.length)] = (byte) random.nextInt();
      }
      HandshakeResponse read;
      try {
        read = new HandshakeResponse(packet, Protocol.CARRIED);
      } catch (ProtocolException e) {
        refused++;
        continue;
      }
      HandshakeResponse onTarget = new HandshakeResponse(read.forTarget(false), -1);
      assertThat(onTarget.user()).as("seed %d", seed).isEqualTo(read.user());
      assertThat(onTarget.capabilities() & ~Protocol.CARRIED).as("seed %d", seed).isZero();
    }
    assertThat(refused).isBetween(100, 4900);
  }

  @Test
  void aPasswordInTheClearIsNotPassedOn() throws ProtocolException {
    HandshakeResponse response =
        new HandshakeResponse(response("ann", "s3cret", "mysql_clear_password"), Protocol.CARRIED);
    assertThat(new String(response.forTarget(false), ISO_8859_1))
        .contains("ann")
        .doesNotContain("s3cret");
  }

  @Test
  void anAccountThatIsLimitedByHostMustBeNamedForClientsElsewhere() {
    ListedAccounts listed = new ListedAccounts(Set.of("ann", "bob@10.%"));
    InetAddress here = InetAddress.getLoopbackAddress();
    InetAddress elsewhere = com.google.common.net.InetAddresses.forString("192.0.2.1");
    assertThat(listed.admits("ann@%", elsewhere)).isTrue();
    assertThat(listed.admits("ann@localhost", here)).isTrue();
    assertThat(listed.admits("ann@localhost", elsewhere)).isFalse();
    assertThat(listed.admits("bob@10.%", elsewhere)).isTrue();
    assertThat(listed.admits("bob@%", here)).isFalse();
    assertThat(listed.admits("@localhost", here)).as("the anonymous account").isFalse();
  }

  /** It claims every capability. */
  private static byte[] response(String user, String proof, String plugin) {
    return new PayloadBuilder()
        .fixed(4, -1)
        .bytes(new byte[28])
        .nulTerminated(user.getBytes(ISO_8859_1))
        .lengthEncoded(proof.length())
        .bytes((proof + "shop\0" + plugin + "\0\0").getBytes(ISO_8859_1))
        .build();
  }
}
