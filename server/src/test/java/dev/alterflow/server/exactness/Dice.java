package dev.alterflow.server.exactness;

import java.util.List;
import java.util.SplittableRandom;

/** All the chance in a round, from one seed. */
final class Dice {
  private final SplittableRandom random;

  Dice(long seed) {
    random = new SplittableRandom(seed);
  }

  /** Dice for another thread, whose pace must not change what these give. */
  Dice split() {
    return new Dice(random.nextLong());
  }

  /** Both ends are included. */
  int between(int least, int most) {
    return random.nextInt(least, most + 1);
  }

  boolean percent(int chance) {
    return random.nextInt(100) < chance;
  }

  <T> T pick(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}
