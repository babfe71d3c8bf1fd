package dev.tine.bench.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tine.definition.internal.Role;
import dev.tine.definition.internal.Variables;
import dev.tine.emulators.internal.Tables;
import dev.tine.internal.describe.TopologyDescription;
import dev.tine.local.internal.runtime.App;
import dev.tine.local.internal.runtime.FunctionPackage;
import dev.tine.local.internal.runtime.FunctionProcess;
import dev.tine.local.internal.runtime.Result;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** An unpacked function.zip, whose copies run behind the local stack's Runtime API. */
record Packaged(Path root, List<String> command, Path bucket) {
  /** A native function sizes its heap as it would in Lambda's smallest function. */
  private static final String SMALLEST_FUNCTION = "-XX:MaxRAM=128m";

  static Packaged unpack(
      Path zip, TopologyDescription topology, boolean isNative, Path scratch, Path bucket)
      throws IOException {
    FunctionPackage function =
        FunctionPackage.unpack(new App(zip, topology, isNative), Files.createDirectories(scratch));
    List<String> command = function.command();
    return new Packaged(
        function.root(), isNative ? List.of(command.get(0), SMALLEST_FUNCTION) : command, bucket);
  }

  /** The same JVM, as the construct sets it up for a Kinesis source. */
  Packaged withC2() {
    List<String> changed =
        command.stream().map(word -> word.replace("StopAtLevel=1", "StopAtLevel=4")).toList();
    Totals.require("The JVM", "whether it stopped at C1", true, !changed.equals(command));
    return new Packaged(root, changed, bucket);
  }

  FunctionProcess start(Role role, Tables tables) throws IOException {
    ProcessBuilder builder =
        new ProcessBuilder(command)
            .directory(root.toFile())
            .redirectErrorStream(true)
            .redirectOutput(ProcessBuilder.Redirect.appendTo(Path.of("functions.log").toFile()));
    Map<String, String> environment = builder.environment();
    environment.clear();
    environment.putAll(tables.environment());
    environment.put(Variables.BUCKET, bucket.toUri().toString());
    environment.put(Variables.HANDLER, role.handler());
    environment.put("AWS_LAMBDA_FUNCTION_NAME", role.handler());
    environment.put("AWS_LAMBDA_FUNCTION_MEMORY_SIZE", "512");
    environment.put("LAMBDA_TASK_ROOT", root.toString());
    return new FunctionProcess(role, builder);
  }

  static String invoke(FunctionProcess function, String event) throws InterruptedException {
    Result result = function.invoke(event.getBytes(UTF_8));
    if (result.kind() != Result.Kind.REPLIED) {
      throw new IllegalStateException(
          "A function failed: " + result.payload() + " See bench/target/work/functions.log.");
    }
    return result.payload();
  }

  /** The most memory that a process has had resident, in MiB. Only Linux tells; else NaN. */
  static double peakMemory(FunctionProcess function) throws IOException {
    Path status = Path.of("/proc", Long.toString(function.pid()), "status");
    if (!Files.exists(status)) {
      return Double.NaN;
    }
    String line =
        Files.readAllLines(status).stream()
            .filter(field -> field.startsWith("VmHWM:"))
            .findFirst()
            .orElseThrow();
    return Double.parseDouble(line.replaceAll("[^0-9]", "")) / 1024;
  }
}
