/**
 * The upgrade from formats 1 and 2 to the log. Only this package knows those formats, which
 * docs/format.md describes.
 */
@NullMarked
package dev.tine.upgrade.internal;

import org.jspecify.annotations.NullMarked;
