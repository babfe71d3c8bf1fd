package dev.tine;

/**
 * A key with its value. In a DRPC reply it is a tuple of the two.
 *
 * @param <K> the type of the key
 * @param <V> the type of the value
 * @param key the key
 * @param value its value
 */
public record Keyed<K, V>(K key, V value) {}
