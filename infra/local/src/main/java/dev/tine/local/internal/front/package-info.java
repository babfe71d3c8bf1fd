/** The public port of the local stack, which stands in for API Gateway and the Invoke API. */
@NullMarked
package dev.tine.local.internal.front;

import org.jspecify.annotations.NullMarked;
