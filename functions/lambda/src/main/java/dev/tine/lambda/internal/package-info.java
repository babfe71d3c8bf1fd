/** What both handlers share: reading events, and API Gateway's requests and replies. */
@NullMarked
package dev.tine.lambda.internal;

import org.jspecify.annotations.NullMarked;
