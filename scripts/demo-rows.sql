SET cte_max_recursion_depth = 300000;
CREATE TEMPORARY TABLE numbers (n INT PRIMARY KEY);
INSERT INTO numbers
  WITH RECURSIVE counted(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM counted WHERE n < 300000)
  SELECT n FROM counted;
INSERT INTO customers
  SELECT n, CONCAT('Customer ', n), CONCAT('customer', n, '@example.com')
  FROM numbers WHERE n <= 100000;
INSERT INTO products SELECT n, CONCAT('Product ', n), 500 + n * 37 % 20000 FROM numbers WHERE n <= 2000;
INSERT INTO orders
  SELECT n, 1 + n DIV 3 % 100000, 1 + n % 2000, 500 + n * 37 % 20000,
    TIMESTAMP'2024-01-01 00:00:00' + INTERVAL n MINUTE
  FROM numbers;
ANALYZE TABLE orders, customers, products;
