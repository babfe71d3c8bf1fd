/** What a build records about a topology, for tools that do not load its code. */
@NullMarked
package dev.tine.internal.describe;

import org.jspecify.annotations.NullMarked;
