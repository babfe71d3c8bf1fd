/** The built-in aggregators. */
@NullMarked
package dev.tine.internal.aggregate;

import org.jspecify.annotations.NullMarked;
