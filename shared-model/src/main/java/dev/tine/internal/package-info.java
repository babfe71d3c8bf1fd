/** What all of Tine's parts share. Nothing in a package named {@code internal} is API. */
@NullMarked
package dev.tine.internal;

import org.jspecify.annotations.NullMarked;
