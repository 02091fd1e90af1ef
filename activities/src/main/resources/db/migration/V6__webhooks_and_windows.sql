-- Events that a webhook's receiver has yet to accept. A row is written by the transaction that
-- changes the state, and deleted once it is delivered or given up.
CREATE TABLE ddl_delivery (
  delivery_id BIGINT NOT NULL AUTO_INCREMENT PRIMARY KEY,
  -- A digest of the webhook's URL. The URL itself is a secret.
  receiver VARCHAR(64) NOT NULL,
  event_json TEXT NOT NULL,
  created_at DATETIME(3) NOT NULL,
  failures INT NOT NULL,
  due_at DATETIME(3) NOT NULL
) /* [jooq ignore start] */ ENGINE=InnoDB CHARSET=utf8mb4 COLLATE=utf8mb4_bin /* [jooq ignore stop] */;
CREATE INDEX delivery_by_receiver ON ddl_delivery (receiver, due_at);

-- Set by an operator's cut-over, which lets the job take effect outside its window.
ALTER TABLE ddl_job ADD COLUMN window_overridden BOOLEAN NOT NULL DEFAULT FALSE;
