package dev.tine.e2e;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.junit.jupiter.api.parallel.ResourceLock;

/**
 * Marks a class that {@link Shares} no stack. Such classes take turns, to spare the machine. Those
 * that need a large server take turns among themselves instead.
 */
@Target(ElementType.TYPE)
@Retention(RetentionPolicy.RUNTIME)
@ResourceLock("a stack of its own")
@interface OwnStack {}
