package dev.alterflow.activities.jobs.store;

import java.util.Set;

/** The states that one webhook wants to hear of. {@code receiver} is a digest of its URL. */
public record Subscription(String receiver, Set<String> states) {}
