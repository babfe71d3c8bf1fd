/**
 * The driver for files in HDFS. It speaks WebHDFS, which is plain HTTP and so works in a native
 * image.
 */
@NullMarked
package dev.tine.hdfs.internal;

import org.jspecify.annotations.NullMarked;
