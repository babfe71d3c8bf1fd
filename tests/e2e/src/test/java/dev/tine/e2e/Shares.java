package dev.tine.e2e;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.parallel.ResourceLock;

/**
 * Gives a class's {@link RunningStack} parameters the one stack of an example, since a start takes
 * seconds. The classes that share a stack take turns with it.
 */
@Target(ElementType.TYPE)
@Retention(RetentionPolicy.RUNTIME)
@ExtendWith(SharedStacks.class)
@ResourceLock(providers = SharedStacks.class)
@interface Shares {
  /** The example's folder. */
  String value();
}
