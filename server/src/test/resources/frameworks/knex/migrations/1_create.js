exports.up = (knex) =>
  knex.schema
    .createTable('author', (table) => {
      table.integer('id').primary();
      table.string('name', 40).notNullable();
    })
    .createTable('post', (table) => {
      table.integer('id').primary();
      table.integer('author_id').notNullable().references('author.id');
      table.integer('views').notNullable();
    })
    .createTable('reply', (table) => {
      table.integer('id').primary();
      table.integer('post_id').notNullable().references('post.id').onDelete('CASCADE');
    });

exports.down = (knex) => knex.schema.dropTable('reply').dropTable('post').dropTable('author');
