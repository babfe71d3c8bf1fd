/** The stored form of a stream's history: the applied records, filed by their subjects. */
@NullMarked
package dev.tine.internal.history;

import org.jspecify.annotations.NullMarked;
