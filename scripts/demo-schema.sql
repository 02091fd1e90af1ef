DROP DATABASE IF EXISTS shop;
CREATE DATABASE shop;
USE shop;
CREATE TABLE customers (id INT PRIMARY KEY, name VARCHAR(40) NOT NULL, email VARCHAR(80) NOT NULL);
CREATE TABLE products (id INT PRIMARY KEY, title VARCHAR(80) NOT NULL, price_cents INT NOT NULL);
CREATE TABLE orders (
  id INT PRIMARY KEY,
  customer_id INT NOT NULL,
  product_id INT NOT NULL,
  total_cents INT NOT NULL,
  placed_at DATETIME NOT NULL DEFAULT CURRENT_TIMESTAMP,
  KEY by_customer (customer_id),
  CONSTRAINT order_customer FOREIGN KEY (customer_id) REFERENCES customers (id) ON DELETE CASCADE,
  CONSTRAINT order_product FOREIGN KEY (product_id) REFERENCES products (id)
);
CREATE TABLE cancellations (order_id INT NOT NULL, cancelled_at DATETIME NOT NULL);
CREATE TRIGGER record_cancellation AFTER DELETE ON orders
  FOR EACH ROW INSERT INTO cancellations VALUES (OLD.id, NOW());
CREATE TABLE coupons (code VARCHAR(20) PRIMARY KEY, percent TINYINT NOT NULL);
