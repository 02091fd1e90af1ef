SET cte_max_recursion_depth = 300000;
INSERT INTO orders
  WITH RECURSIVE numbers(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM numbers WHERE n < 300000)
  SELECT n, 1 + n DIV 3 % 100000, 1 + n % 2000, 500 + n * 37 % 20000,
    TIMESTAMP'2024-01-01 00:00:00' + INTERVAL n MINUTE
  FROM numbers;
INSERT INTO customers
  SELECT id, CONCAT('Customer ', id), CONCAT('customer', id, '@example.com')
  FROM orders WHERE id <= 100000;
INSERT INTO products SELECT id, CONCAT('Product ', id), total_cents FROM orders WHERE id <= 2000;
ANALYZE TABLE orders, customers, products;
