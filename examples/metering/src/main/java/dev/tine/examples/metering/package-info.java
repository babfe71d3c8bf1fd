/** Usage metering that one can bill from. */
@NullMarked
package dev.tine.examples.metering;

import org.jspecify.annotations.NullMarked;
