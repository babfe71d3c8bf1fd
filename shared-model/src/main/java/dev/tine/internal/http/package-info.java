/** The HTTP API. */
@NullMarked
package dev.tine.internal.http;

import org.jspecify.annotations.NullMarked;
