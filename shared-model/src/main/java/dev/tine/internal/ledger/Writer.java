package dev.tine.internal.ledger;

import java.util.function.Supplier;

/**
 * A deploy that is about to write.
 *
 * @param build a short name that differs whenever the code does
 * @param now epoch milliseconds
 * @param tokens gives a new random token each time
 */
public record Writer(String build, long now, Supplier<String> tokens) {}
