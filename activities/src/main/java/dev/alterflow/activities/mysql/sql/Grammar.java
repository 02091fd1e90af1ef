package dev.alterflow.activities.mysql.sql;

import io.debezium.antlr.mysql.SqlMode;
import io.debezium.ddl.parser.mysql.generated.MySqlLexer;
import io.debezium.ddl.parser.mysql.generated.MySqlParser;
import java.util.HashSet;
import java.util.OptionalInt;
import java.util.Set;
import java.util.function.BooleanSupplier;
import org.antlr.v4.runtime.BailErrorStrategy;
import org.antlr.v4.runtime.CharStreams;
import org.antlr.v4.runtime.CommonTokenStream;
import org.antlr.v4.runtime.Parser;
import org.antlr.v4.runtime.RecognitionException;
import org.antlr.v4.runtime.atn.ATNConfig;
import org.antlr.v4.runtime.atn.ParserATNSimulator;
import org.antlr.v4.runtime.atn.PredictionMode;
import org.antlr.v4.runtime.atn.Transition;
import org.antlr.v4.runtime.dfa.DFA;
import org.antlr.v4.runtime.dfa.DFAState;
import org.antlr.v4.runtime.misc.ParseCancellationException;
import org.jspecify.annotations.Nullable;

/**
 * Checks the statements of one script against MySQL's grammar, so that a typing error in the last
 * is found before the first has run. Some valid input takes the parser hours, so its work is
 * bounded: what it cannot afford passes, and MySQL judges it when its job runs.
 */
final class Grammar {
  /** Stands in for every character set's introducer. */
  static final String INTRODUCER = "_binary";

  /** Steps, not time, so that a busy node accepts what an idle one does. About two seconds. */
  private static final long STEPS_PER_STATEMENT = 20_000_000;

  private static final long STEPS_PER_SCRIPT = 80_000_000;

  private long scriptSteps = STEPS_PER_SCRIPT;
  private long statementSteps;

  void require(Source statement, BooleanSupplier overruled) {
    OptionalInt fault = fault(statement);
    if (fault.isPresent() && !overruled.getAsBoolean()) {
      int offset = fault.getAsInt();
      boolean semicolons = statement.text().lastIndexOf(';', offset) >= 0;
      throw statement.syntaxErrorAt(
          offset,
          "Check the statement against MySQL's manual"
              + (semicolons ? ", and end each stored program with a DELIMITER of its own" : ""));
    }
  }

  boolean accepts(Source statement) {
    return fault(statement).isEmpty();
  }

  private OptionalInt fault(Source statement) {
    GrammarText text = scriptSteps > 0 ? GrammarText.of(statement) : null;
    if (text == null) {
      return OptionalInt.empty();
    }
    statementSteps = STEPS_PER_STATEMENT;
    try {
      MySqlParser parser = parser(text.text(), statement.dialect());
      // The fast mode may refuse valid text, but never accepts invalid text.
      if (parse(parser, PredictionMode.SLL).isEmpty()) {
        return OptionalInt.empty();
      }
      return parse(parser, PredictionMode.LL).stream().map(text::sourceOffset).findFirst();
    } catch (TooCostly | StackOverflowError e) {
      return OptionalInt.empty();
    } finally {
      scriptSteps -= STEPS_PER_STATEMENT - statementSteps;
    }
  }

  private static OptionalInt parse(MySqlParser parser, PredictionMode mode) {
    parser.reset();
    parser.getInterpreter().setPredictionMode(mode);
    try {
      parser.query();
      boolean whole = parser.getCurrentToken().getType() == Parser.EOF;
      return whole ? OptionalInt.empty() : OptionalInt.of(parser.getCurrentToken().getStartIndex());
    } catch (ParseCancellationException e) {
      var offending =
          e.getCause() instanceof RecognitionException cause
              ? cause.getOffendingToken()
              : parser.getCurrentToken();
      return OptionalInt.of(offending.getStartIndex());
    }
  }

  private MySqlParser parser(String text, Dialect dialect) {
    // Quotes and backslashes are gone from the text; the modes that are left change operators.
    Set<SqlMode> modes = new HashSet<>();
    modes.removeAll(Set.of(SqlMode.AnsiQuotes, SqlMode.NoBackslashEscapes));
    MySqlLexer lexer = new MySqlLexer(CharStreams.fromString(text));
    lexer.serverVersion = dialect.serverVersion();
    lexer.sqlModes = modes;
    lexer.charSets = Set.of(INTRODUCER);
    lexer.removeErrorListeners();
    MySqlParser parser = new MySqlParser(new CommonTokenStream(lexer));
    parser.serverVersion = dialect.serverVersion();
    parser.sqlModes = modes;
    parser.removeErrorListeners();
    parser.setBuildParseTree(false);
    parser.setErrorHandler(new BailErrorStrategy());
    parser.setInterpreter(new MeteredSimulator(parser, Predictions.shared()));
    return parser;
  }

  private void step() {
    if (--statementSteps < 0) {
      throw new TooCostly();
    }
  }

  private final class MeteredSimulator extends ParserATNSimulator {
    private final Predictions predictions;

    MeteredSimulator(Parser parser, Predictions predictions) {
      super(parser, MySqlParser._ATN, predictions.decisions, predictions.contexts);
      this.predictions = predictions;
    }

    @Override
    protected @Nullable DFAState getExistingTargetState(DFAState from, int token) {
      step();
      return super.getExistingTargetState(from, token);
    }

    @Override
    protected @Nullable ATNConfig getEpsilonTarget(
        ATNConfig from,
        Transition transition,
        boolean collectPredicates,
        boolean inContext,
        boolean fullContext,
        boolean endIsEpsilon) {
      step();
      return super.getEpsilonTarget(
          from, transition, collectPredicates, inContext, fullContext, endIsEpsilon);
    }

    @Override
    @SuppressWarnings("ReferenceEquality") // Another, equal state means that it was known.
    protected DFAState addDFAState(DFA decision, DFAState state) {
      DFAState kept = super.addDFAState(decision, state);
      if (kept == state && !predictions.grow(state.configs.size())) {
        throw new TooCostly();
      }
      return kept;
    }
  }

  private static final class TooCostly extends RuntimeException {
    TooCostly() {
      super(null, null, false, false);
    }
  }
}
