package dev.alterflow.activities.mysql.throttle;

import com.google.common.base.Strings;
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
 * @param filtered whether it applies only some schemas or tables
 */
public record ReplicaStatus(
    String serverUuid, Duration lag, @Nullable String fault, boolean filtered) {
  private static final List<String> FILTERS =
      List.of(
          "replicate_do_db",
          "replicate_ignore_db",
          "replicate_do_table",
          "replicate_ignore_table",
          "replicate_wild_do_table",
          "replicate_wild_ignore_table",
          "replicate_rewrite_db");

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
    boolean filtered =
        channels.stream()
            .flatMap(channel -> FILTERS.stream().map(channel::textOrNull))
            .anyMatch(filter -> !Strings.isNullOrEmpty(filter));
    return new ReplicaStatus(uuid, Duration.ofSeconds(seconds), fault, filtered);
  }

  private static @Nullable String either(Row row, String label, String formerly) {
    String value = row.textOrNull(label);
    return value != null ? value : row.textOrNull(formerly);
  }
}
