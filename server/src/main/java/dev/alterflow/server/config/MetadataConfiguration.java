package dev.alterflow.server.config;

import dev.alterflow.activities.mysql.Login;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The MySQL schema that holds the job tables.
 *
 * @param url a JDBC URL that names the schema
 * @param user the account
 * @param password its password; empty by default
 */
record MetadataConfiguration(
    @Nullable String url, @Nullable String user, @Nullable Secret password) {
  private static final Pattern NAMES_SCHEMA = Pattern.compile("jdbc:mysql://[^/?]*/[^?]+.*");

  Login login(Key key) {
    String checked = key.child("url").jdbcUrl(url);
    if (!NAMES_SCHEMA.matcher(checked).matches()) {
      throw key.child("url").refusal("must name a schema, as in jdbc:mysql://host:3306/alterflow");
    }
    return new Login(
        checked, key.child("user").required(user), password == null ? "" : password.text());
  }
}
