package dev.tine.cdk.internal;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.tine.definition.internal.Drivers;
import dev.tine.internal.describe.TopologyDescription;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;

/** What a build leaves in a project's target folder. */
public record PackagedTopology(
    Path zip, TopologyDescription description, Platform platform, Drivers drivers) {
  private static final int ELF_MAGIC = 0x464c457f;
  private static final int ELF_MACHINE_OFFSET = 18;
  private static final int ELF_X86_64 = 0x3e;
  private static final int ELF_ARM64 = 0xb7;

  /** A symbol version, as it stands in a binary's table of strings. */
  private static final Pattern GLIBC = Pattern.compile("\0GLIBC_2\\.(\\d{1,3})(?=[.\0])");

  /** The minor version of the glibc in provided.al2023. */
  private static final int LAMBDA_GLIBC = 34;

  private static final String USE_THE_BUILDER =
      "Build with -Pnative -Dquarkus.native.container-build=true.";

  /** What the zip runs on. It is read from the zip, as a mismatch would show only once deployed. */
  public enum Platform {
    JVM,
    NATIVE_X86_64,
    NATIVE_ARM64
  }

  public static PackagedTopology read(Path project) {
    Path target = project.toAbsolutePath().normalize().resolve("target");
    Path zip = target.resolve("function.zip");
    Path description = target.resolve(TopologyDescription.FILE);
    for (Path file : List.of(zip, description)) {
      if (!Files.isRegularFile(file)) {
        throw new IllegalArgumentException(
            file + " does not exist. Package the topology first, with ./mvnw package.");
      }
    }
    try {
      return new PackagedTopology(
          zip,
          new ObjectMapper().readValue(description.toFile(), TopologyDescription.class),
          platformOf(zip),
          Drivers.read(target));
    } catch (IOException e) {
      throw new IllegalArgumentException(
          "The package in %s cannot be read. Build it again. (%s)"
              .formatted(target, e.getMessage()),
          e);
    }
  }

  private static Platform platformOf(Path zip) throws IOException {
    try (ZipFile file = new ZipFile(zip.toFile())) {
      ZipEntry bootstrap = file.getEntry("bootstrap");
      if (bootstrap == null) {
        return Platform.JVM;
      }
      byte[] binary = file.getInputStream(bootstrap).readAllBytes();
      requireLambdasGlibc(zip, binary);
      ByteBuffer header = ByteBuffer.wrap(binary).order(ByteOrder.LITTLE_ENDIAN);
      boolean elf = binary.length >= ELF_MACHINE_OFFSET + 2 && header.getInt(0) == ELF_MAGIC;
      return switch (elf ? header.getShort(ELF_MACHINE_OFFSET) : 0) {
        case ELF_X86_64 -> Platform.NATIVE_X86_64;
        case ELF_ARM64 -> Platform.NATIVE_ARM64;
        default ->
            throw new IllegalArgumentException(
                "The bootstrap in "
                    + zip
                    + " is not a Linux program for x86-64 or arm64, so Lambda cannot run it. "
                    + USE_THE_BUILDER);
      };
    }
  }

  /** A binary linked on a newer Linux would deploy well, and then never start. */
  private static void requireLambdasGlibc(Path zip, byte[] binary) {
    int needed =
        GLIBC
            .matcher(new String(binary, ISO_8859_1))
            .results()
            .mapToInt(version -> Integer.parseInt(version.group(1)))
            .max()
            .orElse(0);
    if (needed > LAMBDA_GLIBC) {
      throw new IllegalArgumentException(
          "The bootstrap in %s needs glibc 2.%d, and Lambda has 2.%d. %s"
              .formatted(zip, needed, LAMBDA_GLIBC, USE_THE_BUILDER));
    }
  }
}
