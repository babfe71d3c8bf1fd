/** The project that {@code tine new} writes. Its files are this package's resources. */
@NullMarked
package dev.tine.local.internal.scaffold;

import org.jspecify.annotations.NullMarked;
