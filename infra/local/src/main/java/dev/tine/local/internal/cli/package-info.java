/** The commands of {@code tine}. */
@NullMarked
package dev.tine.local.internal.cli;

import org.jspecify.annotations.NullMarked;
