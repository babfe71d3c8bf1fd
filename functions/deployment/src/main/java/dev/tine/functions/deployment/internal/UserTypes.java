package dev.tine.functions.deployment.internal;

import static java.util.Objects.requireNonNull;

import dev.tine.TopologyProvider;
import io.quarkus.runtime.configuration.ConfigurationException;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.lang.reflect.Field;
import java.lang.reflect.GenericArrayType;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.lang.reflect.WildcardType;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * Finds the types that may be an app's events, keys, values or results, which the engine and
 * Jackson reach by reflection. Generics leave no trace of them at run time, so it reads the code.
 *
 * <p>The code is the app's own classes, and the library classes they use that are written against
 * Tine. The data types are those classes, the types that they pass as class literals or through
 * lambdas, the records and enums that they use, and the types of the fields of all these.
 */
final class UserTypes {
  private static final String API = TopologyProvider.class.getPackageName();

  private final ClassLoader loader;
  private final Set<String> code = new TreeSet<>();
  private final Set<String> data = new TreeSet<>();
  private final Set<String> containers = new TreeSet<>();
  private final Set<String> inspected = new HashSet<>();

  UserTypes(Collection<String> appClasses, ClassLoader loader) {
    this.loader = loader;
    // Jackson's choice for an AbstractSet or a Collection whose order is kept.
    containers.add(LinkedHashSet.class.getName());
    appClasses.forEach(this::addCode);
  }

  /** The classes that are the user's program. */
  Set<String> code() {
    return code;
  }

  /** The classes whose constructors, methods and fields must be open to reflection. */
  Set<String> data() {
    return data;
  }

  /** The arrays and the JDK's collections that Jackson may have to make. */
  Set<String> containers() {
    return containers;
  }

  static boolean isTine(String type) {
    return type.startsWith(API + ".internal.") || isApi(type);
  }

  private static boolean isApi(String type) {
    return type.startsWith(API + ".") && type.lastIndexOf('.') == API.length();
  }

  private void addCode(String name) {
    if (!code.add(name)) {
      return;
    }
    Mentions mentions = mentions(name);
    try {
      addData(load(name));
      mentions.passed().forEach(passed -> addData(load(passed)));
      for (Mentions.Call call : mentions.called()) {
        if (isLibrary(call.owner())) {
          Stream.of(load(call.owner()).getDeclaredMethods())
              .filter(method -> method.getName().equals(call.name()))
              .forEach(method -> classesIn(method.getGenericReturnType(), this::addIfValue));
        }
      }
      mentions.all().stream().filter(this::isLibrary).forEach(this::inspect);
    } catch (LinkageError | TypeNotPresentException e) {
      throw new ConfigurationException(
          "%s cannot be prepared for a native image, since a type that it needs is missing: %s"
              .formatted(name, e.getMessage()),
          e);
    }
  }

  private void inspect(String name) {
    if (inspected.add(name)) {
      addIfValue(load(name));
      if (mentions(name).all().stream().anyMatch(UserTypes::isApi)) {
        addCode(name);
      }
    }
  }

  private void addIfValue(Class<?> type) {
    if (type.isRecord() || type.isEnum()) {
      addData(type);
    }
  }

  private void addData(Class<?> type) {
    if (type.isArray()) {
      containers.add(type.getName());
      addData(type.getComponentType());
    } else if (!isLibrary(type.getName())) {
      boolean holds = Collection.class.isAssignableFrom(type) || Map.class.isAssignableFrom(type);
      if (holds && !Modifier.isAbstract(type.getModifiers())) {
        containers.add(type.getName());
      }
    } else if (data.add(type.getName())) {
      partsOf(type).forEach(part -> classesIn(part, this::addData));
    }
  }

  /** Its supertypes and subtypes, its properties, and the classes that its annotations name. */
  private List<Type> partsOf(Class<?> type) {
    List<Type> parts = new ArrayList<>(List.of(type.getGenericInterfaces()));
    Optional.ofNullable(type.getGenericSuperclass()).ifPresent(parts::add);
    Optional.ofNullable(type.getPermittedSubclasses()).map(List::of).ifPresent(parts::addAll);
    // The fields of a class that is only code, such as a client that it holds, are never
    // tuples. Registering them for reflection would make the image much larger.
    if (code.contains(type.getName()) && TopologyProvider.class.isAssignableFrom(type)) {
      return parts;
    }
    for (Field field : type.getDeclaredFields()) {
      if (!Modifier.isStatic(field.getModifiers())) {
        parts.add(field.getGenericType());
      }
    }
    for (Method method : type.getDeclaredMethods()) {
      if (method.getParameterCount() == 0 && method.getName().startsWith("get")) {
        parts.add(method.getGenericReturnType());
      }
    }
    parts.addAll(JacksonAnnotations.classesNamedOn(type));
    return parts;
  }

  private static void classesIn(Type type, Consumer<Class<?>> each) {
    if (type instanceof Class<?> plain) {
      each.accept(plain);
    } else if (type instanceof ParameterizedType generic) {
      classesIn(generic.getRawType(), each);
      Stream.of(generic.getActualTypeArguments()).forEach(argument -> classesIn(argument, each));
    } else if (type instanceof GenericArrayType array) {
      classesIn(array.getGenericComponentType(), each);
    } else if (type instanceof WildcardType wildcard) {
      Stream.of(wildcard.getUpperBounds()).forEach(bound -> classesIn(bound, each));
    }
  }

  /** Whether a class is on the app's class path, and is neither the JDK's nor Tine's. */
  private boolean isLibrary(String name) {
    return !isTine(name)
        && ClassLoader.getPlatformClassLoader().getResource(file(name)) == null
        && loader.getResource(file(name)) != null;
  }

  private Class<?> load(String name) {
    try {
      return Class.forName(name, false, loader);
    } catch (ClassNotFoundException e) {
      throw new TypeNotPresentException(name, e);
    }
  }

  private Mentions mentions(String name) {
    try (InputStream bytecode = requireNonNull(loader.getResourceAsStream(file(name)), name)) {
      return Mentions.of(bytecode.readAllBytes());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static String file(String name) {
    return name.replace('.', '/') + ".class";
  }
}
