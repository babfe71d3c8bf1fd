package dev.tine.local.internal.cli;

import static java.util.Objects.requireNonNull;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.PrintWriter;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/** A command that prints its result to standard output, and all else to standard error. */
abstract class Subcommand implements Callable<Integer> {
  @Spec @Nullable CommandSpec spec;

  /** Does the job, or throws with the reason. */
  abstract void run() throws IOException, InterruptedException;

  @Override
  public final Integer call() throws IOException, InterruptedException {
    run();
    return status();
  }

  /** The exit status of a run that did not throw. */
  int status() {
    return 0;
  }

  final PrintWriter out() {
    return requireNonNull(spec).commandLine().getOut();
  }

  final PrintWriter err() {
    return requireNonNull(spec).commandLine().getErr();
  }

  /** What the user types, if there is one at a terminal. */
  final Optional<BufferedReader> keyboard() {
    return ((Main) requireNonNull(spec).root().userObject()).keyboard();
  }

  /** Treats the command line as wrong unless the condition holds. */
  final void require(boolean condition, String mistake) {
    if (!condition) {
      throw misuse(mistake);
    }
  }

  final ParameterException misuse(String mistake) {
    return new ParameterException(requireNonNull(spec).commandLine(), mistake);
  }
}
