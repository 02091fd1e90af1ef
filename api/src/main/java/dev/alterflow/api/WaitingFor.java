package dev.alterflow.api;

import java.time.Instant;

/** What holds a job up, such as a lock, a throttle or a free slot. */
public record WaitingFor(String code, String message, Instant since) {}
