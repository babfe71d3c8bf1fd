package dev.tine;

/**
 * A key within a window.
 *
 * @param <K> the type of the key
 * @param key the key that the tuples were grouped by
 * @param window the window that their times fell into
 */
public record Windowed<K>(K key, Window window) {}
