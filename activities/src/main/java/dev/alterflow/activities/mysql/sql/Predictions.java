package dev.alterflow.activities.mysql.sql;

import io.debezium.ddl.parser.mysql.generated.MySqlParser;
import java.util.Arrays;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import org.antlr.v4.runtime.atn.PredictionContextCache;
import org.antlr.v4.runtime.dfa.DFA;

/**
 * What the parser has learned, which makes it fast. ANTLR's own cache only ever grows; this one is
 * replaced when it is full.
 */
final class Predictions {
  /** In ANTLR's configurations, which take over 100 bytes each. */
  static final long CAPACITY = 500_000;

  private static final AtomicReference<Predictions> SHARED =
      new AtomicReference<>(new Predictions());

  final DFA[] decisions = new DFA[MySqlParser._ATN.getNumberOfDecisions()];
  final PredictionContextCache contexts = new PredictionContextCache();
  private final AtomicLong size = new AtomicLong();

  private Predictions() {
    Arrays.setAll(decisions, i -> new DFA(MySqlParser._ATN.getDecisionState(i), i));
  }

  static Predictions shared() {
    return SHARED.updateAndGet(old -> old.size() > CAPACITY ? new Predictions() : old);
  }

  long size() {
    return size.get();
  }

  /** Returns false once even the parses under way must stop adding to it. */
  boolean grow(int configurations) {
    return size.addAndGet(configurations) <= CAPACITY + CAPACITY / 2;
  }
}
