package dev.tine.internal.keys;

import java.lang.reflect.Constructor;
import java.lang.reflect.Method;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiFunction;

/** Takes records apart into their components, and puts them together again. */
final class RecordParts<K> {
  private final List<Method> accessors = new ArrayList<>();
  private final List<KeyPart> parts = new ArrayList<>();
  private final Constructor<K> constructor;

  RecordParts(Class<K> type, BiFunction<String, Type, KeyPart> partOf) {
    RecordComponent[] components = type.getRecordComponents();
    if (components == null || components.length == 0) {
      throw new IllegalArgumentException(type.getName() + " has no components.");
    }
    Class<?>[] types = new Class<?>[components.length];
    for (int i = 0; i < components.length; i++) {
      types[i] = components[i].getType();
      parts.add(KeyPart.of(components[i].getName(), components[i].getGenericType(), partOf));
      Method accessor = components[i].getAccessor();
      accessor.setAccessible(true);
      accessors.add(accessor);
    }
    try {
      constructor = type.getDeclaredConstructor(types);
    } catch (NoSuchMethodException e) {
      throw new IllegalStateException("Every record has a canonical constructor.", e);
    }
    constructor.setAccessible(true);
  }

  List<KeyPart> parts() {
    return parts;
  }

  List<Object> split(K key) {
    List<Object> values = new ArrayList<>(accessors.size() + 1);
    for (int i = 0; i < accessors.size(); i++) {
      values.add(component(key, i));
    }
    return values;
  }

  /** Something that is equal for records whose accessors give equal values. */
  Object identity(K key) {
    Object identity = component(key, 0);
    for (int i = 1; i < accessors.size(); i++) {
      Object next = component(key, i);
      identity = new Compound(identity, next, next.hashCode());
    }
    return identity;
  }

  private Object component(K key, int index) {
    try {
      return parts.get(index).present(accessors.get(index).invoke(key));
    } catch (ReflectiveOperationException e) {
      throw refused(e);
    }
  }

  K join(List<Object> values) {
    try {
      return constructor.newInstance(values.toArray());
    } catch (ReflectiveOperationException e) {
      throw refused(e);
    }
  }

  private IllegalArgumentException refused(ReflectiveOperationException e) {
    Throwable cause = e.getCause() == null ? e : e.getCause();
    return new IllegalArgumentException(constructor.getName() + " refused a key: " + cause, cause);
  }
}
