package dev.alterflow.api;

import java.time.Instant;

/**
 * A moment in a job's life.
 *
 * @param actor a token's name, or "alterflow"
 * @param type "submitted"; "step", with the step's name as the message; "planned"; "warning"; an
 *     action such as "pause" or "tune"; or the state that the job entered, such as "done"
 */
public record JobEvent(Instant at, String actor, String type, String message) {}
