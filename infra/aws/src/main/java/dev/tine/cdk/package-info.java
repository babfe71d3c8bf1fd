/** Deploys a packaged topology with the AWS CDK. Start at {@link dev.tine.cdk.TineService}. */
@NullMarked
package dev.tine.cdk;

import org.jspecify.annotations.NullMarked;
