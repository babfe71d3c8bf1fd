/** The page at the root of the local stack. It is a client of the routes that a deployment has. */
@NullMarked
package dev.tine.local.internal.console;

import org.jspecify.annotations.NullMarked;
