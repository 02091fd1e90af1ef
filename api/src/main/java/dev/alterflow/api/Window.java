package dev.alterflow.api;

import java.time.DateTimeException;
import java.time.DayOfWeek;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.time.zone.ZoneOffsetTransition;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The times at which a change may take effect, such as {@code Mon-Fri 22:00-05:00 Europe/Berlin}.
 * The days are those on which it opens. It is open whenever the zone's clocks show a time inside
 * it, so the hour that summer time skips is missing from it, and the repeated hour counts twice.
 */
public final class Window {
  /** The window that never closes, by which a job lifts its target's default. */
  public static final String ALWAYS = "always";

  private static final int MAX_LENGTH = 200;
  private static final int MINUTES_IN_DAY = 24 * 60;

  /** Summer time can skip a weekly window once, so the next opening is within two weeks. */
  private static final int DAYS_AHEAD = 15;

  private static final Pattern FORM =
      Pattern.compile(
          "(?:([A-Za-z][A-Za-z, -]*) )?(\\d\\d?:\\d\\d) *- *(\\d\\d?:\\d\\d)(?: +(\\S+))?");
  private static final DateTimeFormatter LOCAL_TIME =
      DateTimeFormatter.ofPattern("EEE yyyy-MM-dd HH:mm VV", Locale.ENGLISH);

  private final Set<DayOfWeek> days;
  private final int startMinute;
  private final int endMinute;
  private final ZoneId zone;

  private Window(Set<DayOfWeek> days, int startMinute, int endMinute, ZoneId zone) {
    this.days = days;
    this.startMinute = startMinute;
    this.endMinute = endMinute;
    this.zone = zone;
  }

  /** Reads the option, or refuses it. Returns null if it sets no limit. */
  public static @Nullable Window parse(@Nullable String text) {
    if (text == null || text.strip().equalsIgnoreCase(ALWAYS)) {
      return null;
    }
    Matcher parts = FORM.matcher(text.strip());
    if (text.length() > MAX_LENGTH || !parts.matches()) {
      throw refusal("must be days, hours and a time zone, or '" + ALWAYS + "'");
    }
    if (parts.group(4) == null) {
      throw refusal("needs a time zone at its end");
    }
    int start = minuteOfDay(parts.group(2), MINUTES_IN_DAY - 1);
    int end = minuteOfDay(parts.group(3), MINUTES_IN_DAY);
    if (start == end) {
      throw refusal("opens and closes at the same time. A whole day is 00:00-24:00");
    }
    return new Window(days(parts.group(1)), start, end, zone(parts.group(4)));
  }

  public boolean isOpen(Instant time) {
    LocalDateTime local = LocalDateTime.ofInstant(time, zone);
    int minute = local.getHour() * 60 + local.getMinute();
    boolean openedToday = days.contains(local.getDayOfWeek()) && minute >= startMinute;
    if (startMinute < endMinute) {
      return openedToday && minute < endMinute;
    }
    return openedToday || (days.contains(local.getDayOfWeek().minus(1)) && minute < endMinute);
  }

  /** Returns the first moment after that one at which the window opens. */
  public Instant nextOpening(Instant after) {
    List<Instant> candidates = new ArrayList<>();
    LocalDateTime midnight = LocalDateTime.ofInstant(after, zone).toLocalDate().atStartOfDay();
    for (int day = 0; day <= DAYS_AHEAD; day++) {
      LocalDateTime start = midnight.plusDays(day).plusMinutes(startMinute);
      zone.getRules()
          .getValidOffsets(start)
          .forEach(offset -> candidates.add(start.toInstant(offset)));
    }
    // The clocks can also jump into the window, forwards or backwards.
    ZoneOffsetTransition jump = zone.getRules().nextTransition(after);
    if (jump != null && !isOpen(jump.getInstant().minus(Duration.ofSeconds(1)))) {
      candidates.add(jump.getInstant());
    }
    return candidates.stream()
        .filter(time -> time.isAfter(after) && isOpen(time))
        .min(Comparator.naturalOrder())
        .orElseThrow();
  }

  /** Returns the time in the window's zone, such as {@code Mon 2027-01-04 22:00 Europe/Berlin}. */
  public String localTime(Instant time) {
    return LOCAL_TIME.format(time.atZone(zone));
  }

  private static Set<DayOfWeek> days(@Nullable String text) {
    if (text == null) {
      return EnumSet.allOf(DayOfWeek.class);
    }
    Set<DayOfWeek> days = EnumSet.noneOf(DayOfWeek.class);
    for (String range : text.split(",", -1)) {
      String[] ends = range.split("-", 2);
      DayOfWeek last = day(ends[ends.length - 1]);
      for (DayOfWeek day = day(ends[0]); day != last; day = day.plus(1)) {
        days.add(day);
      }
      days.add(last);
    }
    return days;
  }

  private static DayOfWeek day(String text) {
    String name = text.strip();
    for (DayOfWeek day : DayOfWeek.values()) {
      if (name.equalsIgnoreCase(day.name()) || name.equalsIgnoreCase(day.name().substring(0, 3))) {
        return day;
      }
    }
    throw refusal("has '" + name + "' where one of Mon, Tue, Wed, Thu, Fri, Sat and Sun belongs");
  }

  private static int minuteOfDay(String text, int latest) {
    int colon = text.indexOf(':');
    int minute = Integer.parseInt(text.substring(colon + 1));
    int minuteOfDay = Integer.parseInt(text.substring(0, colon)) * 60 + minute;
    if (minute >= 60 || minuteOfDay > latest) {
      throw refusal("has " + text + ", which is not a time of day");
    }
    return minuteOfDay;
  }

  private static ZoneId zone(String name) {
    try {
      return ZoneId.of(name);
    } catch (DateTimeException e) {
      throw refusal(
          "has the unknown time zone '"
              + name
              + "'. Use a region, UTC, or an offset such as +02:00");
    }
  }

  private static AlterflowException refusal(String problem) {
    return new AlterflowException(
        ErrorCode.INVALID_REQUEST,
        "Option window " + problem + ". An example: Mon-Fri 22:00-05:00 Europe/Berlin");
  }
}
