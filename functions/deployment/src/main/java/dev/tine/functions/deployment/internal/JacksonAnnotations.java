package dev.tine.functions.deployment.internal;

import com.fasterxml.jackson.annotation.JacksonAnnotation;
import java.lang.annotation.Annotation;
import java.lang.reflect.AnnotatedElement;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

/** Finds the subtypes, builders and serializers that a type's annotations have Jackson make. */
final class JacksonAnnotations {
  private JacksonAnnotations() {}

  static List<Class<?>> classesNamedOn(Class<?> type) {
    List<AnnotatedElement> elements = new ArrayList<>(List.of(type.getDeclaredFields()));
    elements.addAll(List.of(type.getDeclaredMethods()));
    elements.add(type);
    List<Class<?>> named = new ArrayList<>();
    elements.stream()
        .flatMap(element -> Stream.of(element.getDeclaredAnnotations()))
        .filter(
            annotation -> annotation.annotationType().isAnnotationPresent(JacksonAnnotation.class))
        .forEach(annotation -> collect(annotation, named));
    return named;
  }

  private static void collect(Object value, List<Class<?>> named) {
    if (value instanceof Class<?> type) {
      named.add(type);
    } else if (value instanceof Object[] values) {
      Stream.of(values).forEach(element -> collect(element, named));
    } else if (value instanceof Annotation annotation) {
      for (Method attribute : annotation.annotationType().getDeclaredMethods()) {
        try {
          Object given = attribute.invoke(annotation);
          if (!Objects.deepEquals(given, attribute.getDefaultValue())) {
            collect(given, named);
          }
        } catch (ReflectiveOperationException e) {
          throw new TypeNotPresentException(annotation.toString(), e);
        }
      }
    }
  }
}
