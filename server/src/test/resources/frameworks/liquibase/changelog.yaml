databaseChangeLog:
  - changeSet:
      id: create
      author: blog
      changes:
        - createTable:
            tableName: author
            columns:
              - column: {name: id, type: INT, constraints: {primaryKey: true}}
              - column: {name: name, type: VARCHAR(40), constraints: {nullable: false}}
        - createTable:
            tableName: post
            columns:
              - column: {name: id, type: INT, constraints: {primaryKey: true}}
              - column:
                  name: author_id
                  type: INT
                  constraints: {nullable: false, foreignKeyName: post_author, references: author(id)}
              - column: {name: views, type: INT}
        - createTable:
            tableName: reply
            columns:
              - column: {name: id, type: INT, constraints: {primaryKey: true}}
              - column: {name: post_id, type: INT, constraints: {nullable: false}}
        - addForeignKeyConstraint:
            constraintName: reply_post
            baseTableName: reply
            baseColumnNames: post_id
            referencedTableName: post
            referencedColumnNames: id
            onDelete: CASCADE
  - changeSet:
      id: widen
      author: blog
      changes:
        - modifyDataType: {tableName: post, columnName: views, newDataType: BIGINT}
        - addColumn:
            tableName: author
            columns:
              - column: {name: bio, type: VARCHAR(80), defaultValue: "café; closed"}
      rollback:
        - dropColumn: {tableName: author, columnName: bio}
        - modifyDataType: {tableName: post, columnName: views, newDataType: INT}
