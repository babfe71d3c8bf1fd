package dev.tine.internal.sim;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.StringWriter;
import java.net.URI;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import javax.tools.FileObject;
import javax.tools.ForwardingJavaFileManager;
import javax.tools.JavaCompiler;
import javax.tools.JavaFileManager;
import javax.tools.JavaFileObject;
import javax.tools.SimpleJavaFileObject;
import javax.tools.ToolProvider;

/** A second copy of the engine and the simulation, with patches compiled into it. */
final class Reloaded extends ClassLoader {
  /**
   * Far more than any search needs, so that a change that reshuffles the schedules fails nothing.
   */
  private static final int MOST_SEEDS = 100_000;

  private final Map<String, ByteArrayOutputStream> patched = new HashMap<>();

  Reloaded(List<Patch> patches) throws IOException {
    super(Reloaded.class.getClassLoader());
    if (!patches.isEmpty()) {
      compile(patches);
    }
  }

  /** The first wrong result of this copy, which has the breach, in schedules of a kind. */
  String search(Simulation.Kind kind, Enum<?> breach)
      throws IOException, ReflectiveOperationException {
    Properties seeds = new Properties();
    try (InputStream in = Reloaded.class.getResourceAsStream("first-seeds.properties")) {
      seeds.load(in);
    }
    int first = Integer.parseInt(seeds.getProperty(breach.name(), "0"));
    return (String) call("firstWrong", kind.name(), first, first + MOST_SEEDS);
  }

  /** Calls a method of this copy's {@link Simulation}. */
  Object call(String method, Object... arguments) throws ReflectiveOperationException {
    Class<?>[] types = Arrays.stream(arguments).map(Object::getClass).toArray(Class<?>[]::new);
    return loadClass(Simulation.class.getName()).getMethod(method, types).invoke(null, arguments);
  }

  @Override
  protected synchronized Class<?> loadClass(String name, boolean resolve)
      throws ClassNotFoundException {
    if (!name.startsWith("dev.tine.")) {
      return super.loadClass(name, resolve);
    }
    Class<?> loaded = findLoadedClass(name);
    if (loaded != null) {
      return loaded;
    }
    try (InputStream in = getResourceAsStream(name.replace('.', '/') + ".class")) {
      byte[] code = patched.containsKey(name) ? patched.get(name).toByteArray() : in.readAllBytes();
      return defineClass(name, code, 0, code.length);
    } catch (IOException e) {
      throw new ClassNotFoundException(name, e);
    }
  }

  private void compile(List<Patch> patches) throws IOException {
    List<JavaFileObject> sources = new ArrayList<>();
    for (Patch patch : patches) {
      String text = patch.source();
      sources.add(
          new SimpleJavaFileObject(patch.path().toUri(), JavaFileObject.Kind.SOURCE) {
            @Override
            public CharSequence getCharContent(boolean lenient) {
              return text;
            }
          });
    }
    JavaCompiler javac = ToolProvider.getSystemJavaCompiler();
    StringWriter errors = new StringWriter();
    try (JavaFileManager files = inMemory(javac.getStandardFileManager(null, null, null))) {
      List<String> options = List.of("-proc:none", "-parameters");
      if (!javac.getTask(errors, files, null, options, null, sources).call()) {
        throw new IllegalStateException("A patch no longer compiles:\n" + errors);
      }
    }
  }

  private JavaFileManager inMemory(JavaFileManager disk) {
    return new ForwardingJavaFileManager<>(disk) {
      @Override
      public JavaFileObject getJavaFileForOutput(
          Location location, String name, JavaFileObject.Kind kind, FileObject source) {
        return new SimpleJavaFileObject(URI.create("memory:/" + name), kind) {
          @Override
          public OutputStream openOutputStream() {
            return patched.computeIfAbsent(name, n -> new ByteArrayOutputStream());
          }
        };
      }
    };
  }
}
