/**
 * The one definition of a deployment, which the handlers, the local stack and the CDK construct
 * share.
 */
@NullMarked
package dev.tine.internal.deploy;

import org.jspecify.annotations.NullMarked;
