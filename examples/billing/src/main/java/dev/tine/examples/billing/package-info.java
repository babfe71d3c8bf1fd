/** Usage-based billing, in each customer's own periods. */
@NullMarked
package dev.tine.examples.billing;

import org.jspecify.annotations.NullMarked;
