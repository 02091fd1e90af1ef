package dev.alterflow.activities.mysql.catalog;

/**
 * A trigger, as part of its table's definition. {@link Definitions#read} gives its text.
 *
 * @param timing BEFORE or AFTER
 * @param event INSERT, UPDATE or DELETE
 */
public record Trigger(String name, String timing, String event) {}
