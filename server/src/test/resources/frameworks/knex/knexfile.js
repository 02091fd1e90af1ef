module.exports = {
  client: 'mysql2',
  connection: {
    host: process.env.BLOG_HOST,
    port: Number(process.env.BLOG_PORT),
    user: process.env.BLOG_USER,
    password: process.env.BLOG_PASSWORD,
    database: process.env.BLOG_DATABASE,
  },
};
