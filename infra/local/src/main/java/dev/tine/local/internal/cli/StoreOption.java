package dev.tine.local.internal.cli;

import dev.tine.local.internal.stack.StoreChoice;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Option;

/** The option that binds states to stores, for the commands that start a stack. */
final class StoreOption {
  @Option(
      names = "--store",
      paramLabel = "STATE=KIND",
      description =
          "Keep a state in cassandra, memcached, hdfs or s3, on a server that is started here,"
              + " or in dynamodb's cells."
              + " In place of a kind, give the URL of a server that is running. May be repeated.")
  List<String> bindings = new ArrayList<>();

  /** The text is read here because picocli would quote a wrong one, with any password in it. */
  List<StoreChoice> choices(Subcommand command) {
    try {
      return bindings.stream().map(StoreChoice::parse).toList();
    } catch (IllegalArgumentException e) {
      throw command.misuse("--store is wrong. " + e.getMessage());
    }
  }
}
