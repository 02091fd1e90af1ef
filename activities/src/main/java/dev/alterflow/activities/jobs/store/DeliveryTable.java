package dev.alterflow.activities.jobs.store;

import static dev.alterflow.activities.jobs.store.generated.Tables.DDL_DELIVERY;

import dev.alterflow.activities.jobs.store.generated.tables.records.DdlDeliveryRecord;
import dev.alterflow.api.Json;
import dev.alterflow.api.WebhookEvent;
import java.time.Instant;
import java.time.LocalDateTime;
import java.util.List;
import java.util.Optional;

/** The events that each webhook's receiver has yet to accept. */
public final class DeliveryTable {
  private DeliveryTable() {}

  /** One event for one receiver. */
  public record Delivery(long id, String eventJson, int failures) {}

  static void add(MetadataSession session, List<String> receivers, WebhookEvent event) {
    String json = Json.write(event);
    LocalDateTime at = Columns.time(event.at());
    Rows.insert(
        session,
        DDL_DELIVERY,
        receivers.stream()
            .map(receiver -> new DdlDeliveryRecord(null, receiver, json, at, 0, at))
            .toList());
  }

  /** Returns the delivery that has been due for the longest time. */
  public static Optional<Delivery> nextDue(MetadataSession session, String receiver) {
    return session
        .sql()
        .selectFrom(DDL_DELIVERY)
        .where(DDL_DELIVERY.RECEIVER.eq(receiver), DDL_DELIVERY.DUE_AT.le(Columns.now()))
        .orderBy(DDL_DELIVERY.DUE_AT, DDL_DELIVERY.DELIVERY_ID)
        .limit(1)
        .fetchOptional(
            row -> new Delivery(row.getDeliveryId(), row.getEventJson(), row.getFailures()));
  }

  /** Counts a failed try, and sets the time of the next. */
  public static void postpone(MetadataSession session, Delivery delivery, Instant dueAt) {
    session
        .sql()
        .update(DDL_DELIVERY)
        .set(DDL_DELIVERY.FAILURES, delivery.failures() + 1)
        .set(DDL_DELIVERY.DUE_AT, Columns.time(dueAt))
        .where(DDL_DELIVERY.DELIVERY_ID.eq(delivery.id()))
        .execute();
  }

  public static void remove(MetadataSession session, Delivery delivery) {
    session
        .sql()
        .deleteFrom(DDL_DELIVERY)
        .where(DDL_DELIVERY.DELIVERY_ID.eq(delivery.id()))
        .execute();
  }

  /** Deletes up to that many deliveries from before that time, and returns their number. */
  public static int removeOlder(MetadataSession session, Instant time, int most) {
    return session
        .sql()
        .deleteFrom(DDL_DELIVERY)
        .where(DDL_DELIVERY.CREATED_AT.lt(Columns.time(time)))
        .orderBy(DDL_DELIVERY.DELIVERY_ID)
        .limit(most)
        .execute();
  }
}
