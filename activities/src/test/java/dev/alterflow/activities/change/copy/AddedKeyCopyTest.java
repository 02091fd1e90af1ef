package dev.alterflow.activities.change.copy;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.alterflow.activities.change.Applied;
import dev.alterflow.activities.change.Plan;
import dev.alterflow.activities.mysql.TargetSession;
import dev.alterflow.activities.mysql.binlog.OwnWrites;
import dev.alterflow.activities.testing.MySqlServer;
import dev.alterflow.api.AlterflowException;
import dev.alterflow.api.ErrorCode;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Copies that add or drop a foreign key among other clauses. */
class AddedKeyCopyTest {
  private static final String ADD =
      "ALTER TABLE c CHANGE p parent INT, MODIFY n BIGINT, ADD FOREIGN KEY (parent) REFERENCES p (id) ON DELETE CASCADE";

  private final Family family =
      new Family(
          MySqlServer.shared(),
          "CREATE TABLE p (id INT PRIMARY KEY)",
          "CREATE TABLE c (id INT PRIMARY KEY, p INT, q INT, n INT, CONSTRAINT c_q FOREIGN KEY (q) REFERENCES p (id))",
          "INSERT INTO p SELECT n FROM util.seq WHERE n <= 9",
          "INSERT INTO c SELECT id, id, 1, 1 FROM p");

  @AfterEach
  void close() {
    family.close();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        ADD,
        "ALTER TABLE c MODIFY n BIGINT, DROP FOREIGN KEY c_q, ADD CONSTRAINT up FOREIGN KEY (p) REFERENCES $own.c (id), ADD CONSTRAINT positive CHECK (n > 0)"
      })
  void endsAsMySqlsOwnAlter(String sql) {
    Copier copy = family.copier(sql).makeReady();
    copy.supervisor.actions.put(
        "before-lock",
        () -> family.run("DELETE FROM c WHERE id = 9", "DELETE FROM p WHERE id = 9"));

    copy.finish();

    family.alterTwin(sql);
    family.run("DELETE FROM p WHERE id = 3", "INSERT INTO c VALUES (20, 77, 1, 1)");
    family.assertLikeTwin();
  }

  @ParameterizedTest
  @ValueSource(strings = {"before-compare", "before-lock"})
  void orphanFailsTheCopy(String point) {
    Copier copy = family.copier(ADD);
    copy.supervisor.actions.put(point, () -> family.run("DELETE FROM p WHERE id = 5"));

    assertOrphan(copy, "(id = 5)");
  }

  @Test
  void cascadeIntoTheShadowAfterABrokenSwapHidesNoOrphan() {
    Copier copy = family.copier(ADD).makeReady();
    try (TargetSession session = family.target.connect()) {
      OwnWrites.markSession(session);
      new Handover(copy.tables).statements(session).first(1).run(session);
    }
    family.run("DELETE FROM p WHERE id = 5");

    assertOrphan(copy, "(id = 5)");
  }

  @Test
  void revertTakesTheNewKeyOffAndKeepsWhatItsCascadesDid() {
    Copier copy = family.copier(ADD);
    Applied applied = copy.finish();
    family.alterTwin(ADD);
    family.run("DELETE FROM p WHERE id = 3");
    Copier revert = copy.revert(applied).makeReady();
    family.run("DELETE FROM p WHERE id = 4");

    revert.finish();

    family.alterTwin(
        "ALTER TABLE c DROP FOREIGN KEY c_ibfk_1, DROP INDEX parent, CHANGE parent p INT, MODIFY n INT");
    family.assertLikeTwin();
  }

  @Test
  void newCascadeIntoAParentRulesOutARevert() {
    assertThat(((Plan.Copy) family.copier(ADD).plan).revertible()).isTrue();
    family.run("CREATE TABLE g (id INT PRIMARY KEY, FOREIGN KEY (id) REFERENCES c (id))");

    Plan.Copy plan = (Plan.Copy) family.copier(ADD).plan;

    assertThat(plan.revertible()).isFalse();
    assertThat(plan.summary().reason()).contains("adds a cascading foreign key");
  }

  @Test
  void revertChecksTheKeyThatComesBack() {
    Copier copy = family.copier("ALTER TABLE c MODIFY n BIGINT, DROP FOREIGN KEY c_q");
    Applied applied = copy.finish();
    family.root.execute("UPDATE c SET q = 77 WHERE id = 2");

    assertOrphan(copy.revert(applied), "(id = 2)");
  }

  private static void assertOrphan(Copier copy, String key) {
    assertThatThrownBy(copy::finish)
        .hasMessageContaining(key + " has no parent")
        .matches(
            e -> e instanceof AlterflowException known && known.is(ErrorCode.DATA_DOES_NOT_FIT));
  }
}
