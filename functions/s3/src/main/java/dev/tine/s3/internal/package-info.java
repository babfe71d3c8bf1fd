/** The driver for files in S3. */
@NullMarked
package dev.tine.s3.internal;

import org.jspecify.annotations.NullMarked;
