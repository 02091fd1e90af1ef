package dev.alterflow.activities.mysql;

/**
 * Finds how many connections are worth using on a server, by trying one more or one fewer from time
 * to time. MySQL does not tell how many cores are idle, nor what its disks can take.
 */
final class ConnectionLimit {
  /** One connection works while the other waits for its commit. */
  static final int MIN = 2;

  /**
   * A connection must add this much of what the others do on average. One that adds less mostly
   * takes its time from them, and from the application.
   */
  private static final double WORTHWHILE = 0.25;

  /** How many periods pass after a trial that has changed nothing. */
  private static final int REST = 4;

  /** Even two cores have room for a third connection, as each often waits for the disk. */
  private int value = MIN + 1;

  /** What was added to the limit for the period that is running: 1, -1, or 0 outside a trial. */
  private int trial;

  private int nextTrial = 1;
  private int rest = 1;

  int value() {
    return value;
  }

  /**
   * Ends a period, and chooses the limit for the next.
   *
   * @param gain this period's rate, divided by that of the period before
   * @param max how many connections the copies could use
   */
  void endPeriod(double gain, int max) {
    boolean better =
        trial > 0 ? gain >= 1 + WORTHWHILE / (value - 1) : 1 / gain < 1 + WORTHWHILE / value;
    if (trial != 0 && !better) {
      value -= trial;
      turnAround();
    } else if (rest > 0) {
      rest--;
    } else if (nextTrial > 0 ? value < max : value > MIN) {
      trial = nextTrial;
      value += trial;
    } else {
      turnAround();
    }
  }

  private void turnAround() {
    trial = 0;
    nextTrial = -nextTrial;
    rest = REST;
  }
}
