/** Assembles the local stack from emulators, functions, sources and the HTTP front. */
@NullMarked
package dev.tine.local.internal.stack;

import org.jspecify.annotations.NullMarked;
