package dev.alterflow.activities.mysql.throttle;

import dev.alterflow.activities.mysql.Row;
import dev.alterflow.activities.mysql.TargetSession;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a replica says of itself.
 *
 * @param lag that of its slowest channel
 * @param fault why it is not replicating on every channel; null if it is
 */
public record ReplicaStatus(String serverUuid, Duration lag, @Nullable String fault) {
  public static ReplicaStatus read(TargetSession replica) {
    String uuid = replica.one("SELECT @@server_uuid").text(0);
    List<Row> channels = Replicas.show(replica, "SHOW REPLICA STATUS", "SHOW SLAVE STATUS");
    String fault = channels.isEmpty() ? "has no replication set up" : null;
    long seconds = 0;
    for (Row channel : channels) {
      String behind = either(channel, "seconds_behind_source", "seconds_behind_master");
      // A replica that receives nothing can still report that it is not behind.
      boolean receives = "Yes".equals(either(channel, "replica_io_running", "slave_io_running"));
      if (behind != null && receives) {
        seconds = Math.max(seconds, Long.parseLong(behind));
      } else {
        String name = channel.text("channel_name");
        fault = "is not replicating" + (name.isEmpty() ? "" : " on channel " + name);
      }
    }
    return new ReplicaStatus(uuid, Duration.ofSeconds(seconds), fault);
  }

  private static @Nullable String either(Row row, String label, String formerly) {
    String value = row.textOrNull(label);
    return value != null ? value : row.textOrNull(formerly);
  }
}
