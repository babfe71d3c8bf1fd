/** Kills functions on the local stack while records flow, and audits the counts. */
@NullMarked
package dev.tine.local.internal.soak;

import org.jspecify.annotations.NullMarked;
