package dev.tine.internal.sim;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.StringWriter;
import java.net.URI;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import javax.tools.FileObject;
import javax.tools.ForwardingJavaFileManager;
import javax.tools.JavaCompiler;
import javax.tools.JavaFileManager;
import javax.tools.JavaFileObject;
import javax.tools.SimpleJavaFileObject;
import javax.tools.ToolProvider;

/**
 * A second copy of the engine and the simulation, with every {@link Breach} compiled into it. One
 * at a time can be switched on.
 */
final class Reloaded extends ClassLoader {
  private final Map<String, ByteArrayOutputStream> patched = new HashMap<>();

  Reloaded() throws IOException {
    super(Reloaded.class.getClassLoader());
    Map<Path, String> sources = Patch.applyAll();
    sources.put(
        Patch.ROOT.resolve("Switch.java"),
        "package dev.tine.internal; public class Switch { public static String breach = \"\"; }");
    compile(sources);
  }

  /** Takes the name of a breach, or "" for none. */
  void switchTo(String breach) throws ReflectiveOperationException {
    loadClass(Patch.SWITCH).getField("breach").set(null, breach);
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

  private void compile(Map<Path, String> texts) throws IOException {
    List<JavaFileObject> sources = new ArrayList<>();
    for (Map.Entry<Path, String> file : texts.entrySet()) {
      String text = file.getValue();
      sources.add(
          new SimpleJavaFileObject(file.getKey().toUri(), JavaFileObject.Kind.SOURCE) {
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
