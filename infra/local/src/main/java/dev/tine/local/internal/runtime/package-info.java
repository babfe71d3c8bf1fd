/** Stands in for Lambda: runs copies of a packaged function and hands events to them. */
@NullMarked
package dev.tine.local.internal.runtime;

import org.jspecify.annotations.NullMarked;
