exports.up = (knex) =>
  knex.schema
    .alterTable('post', (table) => table.bigInteger('views').notNullable().alter())
    .alterTable('author', (table) => table.string('bio', 80).defaultTo('café; closed'));

exports.down = (knex) =>
  knex.schema
    .alterTable('author', (table) => table.dropColumn('bio'))
    .alterTable('post', (table) => table.integer('views').notNullable().alter());
