DROP TABLE reply;
DROP TABLE post, author;
