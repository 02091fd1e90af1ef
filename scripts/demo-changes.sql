-- A new column type: MySQL's own ALTER would block all writes, so the table is copied online.
-- It keeps its foreign keys and its trigger.
ALTER TABLE orders MODIFY total_cents BIGINT NOT NULL;
-- The same table again: this one has to wait for the copy.
ALTER TABLE orders ADD note VARCHAR(200);
-- A table that orders refers to: this one waits too.
CREATE INDEX by_email ON customers (email);
-- Unrelated tables: these run beside the copy.
ALTER TABLE coupons ADD active BOOLEAN NOT NULL DEFAULT TRUE;
CREATE TABLE reviews (id INT PRIMARY KEY, product_id INT NOT NULL, stars TINYINT NOT NULL);
