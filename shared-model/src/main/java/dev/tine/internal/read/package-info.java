/** Typed queries, each as of one txid. */
@NullMarked
package dev.tine.internal.read;

import org.jspecify.annotations.NullMarked;
