package dev.tine.console;

import java.io.IOException;
import java.io.UncheckedIOException;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.ParameterContext;
import org.junit.jupiter.api.extension.ParameterResolver;

/**
 * One browser of each brand and one stack of each example. Each starts when it is first needed, and
 * stops after the last test.
 */
record Shared(ExtensionContext.Store store) {
  /** Gives it to a method that asks for it. */
  static final class Resolver implements ParameterResolver {
    @Override
    public boolean supportsParameter(ParameterContext parameter, ExtensionContext context) {
      return parameter.getParameter().getType() == Shared.class;
    }

    @Override
    public Shared resolveParameter(ParameterContext parameter, ExtensionContext context) {
      return new Shared(context.getRoot().getStore(ExtensionContext.Namespace.GLOBAL));
    }
  }

  Browser browser(Brand brand) {
    return store.computeIfAbsent(brand, Brand::launch, Browser.class);
  }

  Up stack(String example) {
    return store.computeIfAbsent(example, Shared::start, Up.class);
  }

  /** Takes an example's stack for a caller that will stop it. */
  Up take(String example) {
    stack(example);
    return store.remove(example, Up.class);
  }

  private static Up start(String example) {
    try {
      Up stack = Up.example(example, 0);
      if (example.equals("billing")) {
        BillingSample.sendTo(stack);
      }
      return stack;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
