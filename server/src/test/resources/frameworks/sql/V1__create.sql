CREATE TABLE author (id INT PRIMARY KEY, name VARCHAR(40) NOT NULL);
CREATE TABLE post (
  id INT PRIMARY KEY,
  author_id INT NOT NULL,
  views INT NOT NULL,
  CONSTRAINT post_author FOREIGN KEY (author_id) REFERENCES author (id)
);
CREATE TABLE reply (
  id INT PRIMARY KEY,
  post_id INT NOT NULL,
  FOREIGN KEY (post_id) REFERENCES post (id) ON DELETE CASCADE
);
