package dev.alterflow.server.bench;

import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;

/** The parts of {@code ./dev bench}. They print figures, and fail only if a job goes wrong. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class Bench {
  private static Rig rig;

  @BeforeAll
  static void start() {
    rig = new Rig();
    new CopyMeasures(rig).warmUp();
  }

  @AfterAll
  static void stop() {
    rig.close();
  }

  @Test
  @Order(1)
  void idle() {
    new CopyMeasures(rig).idle();
  }

  @Test
  @Order(2)
  void load() {
    new CopyMeasures(rig).load();
  }

  @Test
  @Order(3)
  void keys() {
    new CopyMeasures(rig).keys();
  }

  @Test
  @Order(4)
  void flood() {
    new CopyMeasures(rig).flood();
  }

  @Test
  @Order(5)
  void eight() {
    new CopyMeasures(rig).eight();
  }

  @Test
  @Order(6)
  void scale() {
    new CopyMeasures(rig).scale();
  }

  @Test
  @Order(7)
  void transaction() {
    new CopyMeasures(rig).transaction();
  }

  @Test
  @Order(8)
  void jobs() {
    new JobMeasures(rig).jobs();
  }

  @Test
  @Order(9)
  void queue() {
    new JobMeasures(rig).queue();
  }

  @Test
  @Order(10)
  void history() {
    new JobMeasures(rig).history();
  }

  @Test
  @Order(11)
  void children() {
    new FamilyMeasures(rig).children();
  }

  @Test
  @Order(12)
  void batched() {
    new BatchMeasures(rig).batched();
  }

  @Test
  @Order(13)
  void gateway() {
    new GatewayMeasures(rig).gateway();
  }

  @Test
  @Order(14)
  void rollout() {
    RolloutMeasures.run();
  }

  @Test
  @Order(15)
  void swap() {
    new CopyMeasures(rig).swap();
  }

  @Test
  @Order(16)
  void family() {
    new FamilyMeasures(rig).family();
  }

  @Test
  @Order(17)
  void checksums() {
    new VerificationMeasures(rig).checksums();
  }

  @Test
  @Order(18)
  void memory() {
    ProductionMeasures.memory();
  }

  @Test
  @Order(19)
  void replica() {
    ProductionMeasures.replica();
  }
}
