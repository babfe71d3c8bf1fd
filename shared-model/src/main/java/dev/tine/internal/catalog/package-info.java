/**
 * What a topology keeps in the log's key spaces. The catalog says which space each state is in, and
 * what every txid must obey. A deploy is checked against it.
 */
@NullMarked
package dev.tine.internal.catalog;

import org.jspecify.annotations.NullMarked;
