package dev.alterflow.activities.mysql.key;

import dev.alterflow.activities.mysql.catalog.Column;
import java.time.LocalDate;
import java.time.YearMonth;
import java.util.ArrayList;
import java.util.List;

/**
 * A date that is not in the calendar, such as 0000-00-00 or 2024-02-31. Under some SQL modes MySQL
 * fails or finds nothing when it compares with one, so the comparison is made on numbers, and the
 * real dates on either side let it use the index.
 */
final class InvalidDate {
  private InvalidDate() {}

  static boolean isInvalid(String printed) {
    int year = Integer.parseInt(printed, 0, 4, 10);
    int month = Integer.parseInt(printed, 5, 7, 10);
    int day = Integer.parseInt(printed, 8, 10, 10);
    return year == 0 || month == 0 || day == 0 || !YearMonth.of(year, month).isValidDay(day);
  }

  static String compare(String name, Column column, String operator, String literal) {
    String printed = literal.substring(1, literal.length() - 1);
    if (printed.equals("0000-00-00")) {
      // Every mode takes this for the zero date, and many rows may share it.
      return name + " " + operator + " 0";
    }
    String digits = printed.replaceAll("[-: ]", "") + (printed.length() == 10 ? "000000" : "");
    String number = column.dataType().equals("date") ? name + " * 1000000" : name + " + 0";
    List<String> terms = new ArrayList<>(List.of(number + " " + operator + " " + digits));
    LocalDate next = nextRealDate(printed);
    if (!operator.startsWith("<") && !printed.startsWith("0000") && next.getYear() > 1) {
      terms.add(name + " >= DATE'" + next.minusDays(1) + "'");
    }
    if (!operator.startsWith(">")) {
      terms.add(name + " < DATE'" + next + "'");
    }
    return "(" + String.join(" AND ", terms) + ")";
  }

  private static LocalDate nextRealDate(String printed) {
    int year = Integer.parseInt(printed, 0, 4, 10);
    int month = Integer.parseInt(printed, 5, 7, 10);
    if (year == 0 || month == 0) {
      return LocalDate.of(Math.max(year, 1), 1, 1);
    }
    return LocalDate.of(year, month, 1).plusMonths(printed.startsWith("00", 8) ? 0 : 1);
  }
}
