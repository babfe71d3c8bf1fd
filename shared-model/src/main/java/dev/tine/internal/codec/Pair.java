package dev.tine.internal.codec;

/** Two values that are stored as one. */
public record Pair<A, B>(A first, B second) {}
