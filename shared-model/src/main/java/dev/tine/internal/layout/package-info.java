/** The ways in which a state's keys can lie in a store. Each is a {@code StateLayout}. */
@NullMarked
package dev.tine.internal.layout;

import org.jspecify.annotations.NullMarked;
