package dev.alterflow.api;

/** Something that did not stop a job, but that its owner should know. */
public record Warning(String code, String message) {}
