/** Handlers that make one request each. Their events are plain text, so they parse no JSON. */
@NullMarked
package dev.tine.bench.bare.internal;

import org.jspecify.annotations.NullMarked;
