package dev.tine.internal.codec;

import com.fasterxml.jackson.databind.node.JsonNodeType;
import java.lang.reflect.AnnotatedElement;
import java.lang.reflect.Constructor;
import java.lang.reflect.Executable;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.Arrays;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Makes a record of scalars from {@link PlainJson} that has a value of the right kind for each. It
 * converts nothing and refuses nothing: for any other type or text it gives null, and Jackson then
 * reads it or says what is wrong.
 */
final class PlainRecord<T> {
  private enum Kind {
    TEXT,
    LONG,
    INT,
    DECIMAL,
    BOOLEAN,
    INSTANT
  }

  private record Component(String name, Kind kind, boolean isPrimitive, boolean isOptional) {}

  private final @Nullable Constructor<T> constructor;
  private final Component[] components;
  private final boolean takesOtherFields;

  PlainRecord(Class<T> type, boolean takesOtherFields) {
    this.takesOtherFields = takesOtherFields;
    RecordComponent[] declared =
        type.isRecord() && isBare(type) ? type.getRecordComponents() : new RecordComponent[0];
    components = new Component[declared.length];
    Class<?>[] types = new Class<?>[declared.length];
    for (int i = 0; i < declared.length; i++) {
      types[i] = declared[i].getType();
      Type scalar =
          types[i] == Optional.class && declared[i].getGenericType() instanceof ParameterizedType of
              ? of.getActualTypeArguments()[0]
              : types[i];
      Kind kind = kindOf(scalar);
      if (kind == null) {
        constructor = null;
        return;
      }
      components[i] =
          new Component(
              declared[i].getName(), kind, types[i].isPrimitive(), types[i] == Optional.class);
    }
    constructor = types.length == 0 ? null : constructorOf(type, types);
  }

  @Nullable T read(byte[] json) {
    PlainJson object = constructor == null ? null : PlainJson.of(json);
    return object == null ? null : read(object);
  }

  @Nullable T read(PlainJson object) {
    if (constructor == null || object.type() != JsonNodeType.OBJECT) {
      return null;
    }
    @Nullable Object[] values = new Object[components.length];
    for (PlainJson field = object.first; field != null; field = field.next) {
      int index = indexOf(field);
      if (index < 0 && !takesOtherFields) {
        return null;
      }
      if (index >= 0 && field.type() != JsonNodeType.NULL) {
        values[index] = valueOf(field, components[index].kind());
        if (values[index] == null) {
          return null;
        }
      }
    }
    for (int i = 0; i < values.length; i++) {
      if (components[i].isOptional()) {
        values[i] = Optional.ofNullable(values[i]);
      } else if (components[i].isPrimitive() && values[i] == null) {
        return null;
      }
    }
    try {
      return constructor.newInstance(values);
    } catch (ReflectiveOperationException refused) {
      return null;
    }
  }

  private int indexOf(PlainJson field) {
    for (int i = 0; i < components.length; i++) {
      if (field.isNamed(components[i].name())) {
        return i;
      }
    }
    return -1;
  }

  private static @Nullable Object valueOf(PlainJson json, Kind kind) {
    return switch (kind) {
      case TEXT -> json.text();
      case LONG -> json.isWhole() ? Long.valueOf(json.digits()) : null;
      case INT ->
          json.isWhole() && json.digits() == (int) json.digits()
              ? Integer.valueOf((int) json.digits())
              : null;
      case DECIMAL -> json.number();
      case BOOLEAN -> json.type() == JsonNodeType.BOOLEAN ? Boolean.valueOf(json.isTrue()) : null;
      case INSTANT -> {
        String text = json.text();
        yield text == null ? null : IsoTime.usual(text);
      }
    };
  }

  private static @Nullable Kind kindOf(Type type) {
    if (type == String.class) {
      return Kind.TEXT;
    } else if (type == long.class || type == Long.class) {
      return Kind.LONG;
    } else if (type == int.class || type == Integer.class) {
      return Kind.INT;
    } else if (type == boolean.class || type == Boolean.class) {
      return Kind.BOOLEAN;
    } else if (type == BigDecimal.class) {
      return Kind.DECIMAL;
    }
    return type == Instant.class ? Kind.INSTANT : null;
  }

  private static <T> @Nullable Constructor<T> constructorOf(Class<T> type, Class<?>[] parameters) {
    try {
      Constructor<T> canonical = type.getDeclaredConstructor(parameters);
      return canonical.trySetAccessible() ? canonical : null;
    } catch (NoSuchMethodException e) {
      return null;
    }
  }

  /** Whether it has no annotation, getter or setter by which Jackson might read it otherwise. */
  private static boolean isBare(Class<?> type) {
    return hasNoAnnotation(type)
        && Arrays.stream(type.getDeclaredFields()).allMatch(PlainRecord::hasNoAnnotation)
        && Arrays.stream(type.getDeclaredConstructors()).allMatch(PlainRecord::isBareCode)
        && Arrays.stream(type.getDeclaredMethods())
            .allMatch(method -> isBareCode(method) && !isAccessor(method.getName()))
        && Arrays.stream(type.getInterfaces()).allMatch(PlainRecord::isBare);
  }

  private static boolean isAccessor(String method) {
    return method.startsWith("get") || method.startsWith("set");
  }

  private static boolean isBareCode(Executable code) {
    return hasNoAnnotation(code)
        && Arrays.stream(code.getParameterAnnotations()).allMatch(some -> some.length == 0);
  }

  private static boolean hasNoAnnotation(AnnotatedElement element) {
    return element.getDeclaredAnnotations().length == 0;
  }
}
