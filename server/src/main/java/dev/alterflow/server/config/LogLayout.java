package dev.alterflow.server.config;

import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.classic.spi.ThrowableProxyUtil;
import ch.qos.logback.core.LayoutBase;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The default log format: one line for each event, with its job. Messages quote users' names and
 * SQL, so control characters are escaped; they could forge a line or drive a terminal.
 */
public final class LogLayout extends LayoutBase<ILoggingEvent> {
  private static final Pattern CONTROL =
      Pattern.compile("[\\p{Cc}\\p{Zl}\\p{Zp}\\x{202a}-\\x{202e}\\x{2066}-\\x{2069}]");

  private final DateTimeFormatter time;

  LogLayout(ZoneId zone) {
    time = DateTimeFormatter.ofPattern("uuuu-MM-dd'T'HH:mm:ss.SSSXXX", Locale.ROOT).withZone(zone);
  }

  @Override
  public String doLayout(ILoggingEvent event) {
    String job = event.getMDCPropertyMap().get("job");
    String logger = event.getLoggerName();
    String line =
        "%s %-5s %s%s: %s"
            .formatted(
                time.format(event.getInstant()),
                event.getLevel(),
                job == null ? "" : "job=" + job + " ",
                logger.substring(logger.lastIndexOf('.') + 1),
                event.getFormattedMessage());
    StringBuilder text = new StringBuilder(oneLine(line)).append('\n');
    if (event.getThrowableProxy() != null) {
      ThrowableProxyUtil.asString(event.getThrowableProxy())
          .lines()
          .forEach(frame -> text.append("! ").append(oneLine(frame.strip())).append('\n'));
    }
    return text.toString();
  }

  /** Returns the text with its line breaks and other control characters written as escapes. */
  public static String oneLine(String text) {
    return CONTROL
        .matcher(text)
        .replaceAll(found -> Matcher.quoteReplacement(escape(found.group().charAt(0))));
  }

  private static String escape(char control) {
    return switch (control) {
      case '\n' -> "\\n";
      case '\r' -> "\\r";
      case '\t' -> "\\t";
      default -> "\\u%04x".formatted((int) control);
    };
  }
}
