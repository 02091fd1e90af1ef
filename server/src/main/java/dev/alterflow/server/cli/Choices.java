package dev.alterflow.server.cli;

import dev.alterflow.api.AlterflowException;
import dev.alterflow.api.CutOverMode;
import dev.alterflow.api.JobState;
import dev.alterflow.api.OnError;
import dev.alterflow.api.RolloutState;
import dev.alterflow.api.SchedulingMode;
import dev.alterflow.api.Strategy;
import dev.alterflow.api.WireName;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import picocli.CommandLine;
import picocli.CommandLine.TypeConversionException;

/** The values of a flag, spelled as the API spells them, for help and shell completion. */
abstract class Choices implements Iterable<String> {
  private final List<String> names;

  private Choices(WireName[] values) {
    names = Arrays.stream(values).map(WireName::wireName).toList();
  }

  @Override
  public Iterator<String> iterator() {
    return names.iterator();
  }

  static void register(CommandLine commands) {
    register(commands, Strategy.class);
    register(commands, CutOverMode.class);
    register(commands, OnError.class);
    register(commands, JobState.class);
    register(commands, RolloutState.class);
    register(commands, SchedulingMode.class);
  }

  private static <E extends Enum<E> & WireName> void register(CommandLine commands, Class<E> type) {
    commands.registerConverter(
        type,
        text -> {
          try {
            return WireName.parse(type, text.toLowerCase(Locale.ROOT));
          } catch (AlterflowException e) {
            throw new TypeConversionException(e.problem().message());
          }
        });
  }

  static final class Strategies extends Choices {
    Strategies() {
      super(Strategy.values());
    }
  }

  static final class CutOverModes extends Choices {
    CutOverModes() {
      super(CutOverMode.values());
    }
  }

  static final class ErrorPolicies extends Choices {
    ErrorPolicies() {
      super(OnError.values());
    }
  }

  static final class States extends Choices {
    States() {
      super(JobState.values());
    }
  }

  static final class RolloutStates extends Choices {
    RolloutStates() {
      super(RolloutState.values());
    }
  }

  static final class SchedulingModes extends Choices {
    SchedulingModes() {
      super(SchedulingMode.values());
    }
  }
}
