/**
 * The one definition of a deployment, which the handlers, the local stack and the CDK construct
 * share.
 */
@NullMarked
package dev.tine.definition.internal;

import org.jspecify.annotations.NullMarked;
