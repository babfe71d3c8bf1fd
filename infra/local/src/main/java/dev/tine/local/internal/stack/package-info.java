/**
 * The local stack: a packaged topology behind stand-ins for Lambda, its pollers and API Gateway.
 */
@NullMarked
package dev.tine.local.internal.stack;

import org.jspecify.annotations.NullMarked;
