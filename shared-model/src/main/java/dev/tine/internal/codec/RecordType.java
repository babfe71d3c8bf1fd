package dev.tine.internal.codec;

import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.JavaType;
import com.fasterxml.jackson.databind.JsonDeserializer;
import com.fasterxml.jackson.databind.JsonMappingException;
import com.fasterxml.jackson.databind.deser.AbstractDeserializer;
import com.fasterxml.jackson.databind.deser.BeanDeserializer;
import com.fasterxml.jackson.databind.deser.BeanDeserializerBase;
import com.fasterxml.jackson.databind.deser.BuilderBasedDeserializer;
import com.fasterxml.jackson.databind.deser.SettableBeanProperty;
import com.fasterxml.jackson.databind.deser.ValueInstantiator;
import com.fasterxml.jackson.databind.deser.std.EnumDeserializer;
import com.fasterxml.jackson.databind.deser.std.MapDeserializer;
import com.fasterxml.jackson.databind.deser.std.ReferenceTypeDeserializer;
import com.fasterxml.jackson.databind.deser.std.StringDeserializer;
import com.fasterxml.jackson.databind.jsontype.TypeDeserializer;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.util.ClassUtil;
import java.time.temporal.Temporal;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What can be told about a record's JSON from how Jackson reads its type. */
record RecordType(DeserializationContext context, JavaType type) {
  /** Bounds the fields of a type that contains itself. */
  private static final int DEEPEST = 3;

  /**
   * Whether one record may be a JSON array. Only a type that is known to refuse arrays says no, so
   * no record that a deserializer of the user's could read is ever taken apart.
   */
  boolean mayBeArray() {
    JsonDeserializer<?> reader = reader(type);
    boolean refuses =
        readsFields(reader)
            || reader instanceof MapDeserializer
            || reader instanceof AbstractDeserializer
            || reader instanceof StringDeserializer
            || reader instanceof EnumDeserializer
            || reader instanceof StrictScalars.Exact
            || reader instanceof StrictTime
            || type.hasRawClass(ObjectNode.class);
    return !refuses || isTaggedInArray();
  }

  /** The record's fields, with those of the objects inside it in their place. */
  List<Field> fields(String... within) {
    List<Field> fields = new ArrayList<>();
    if (readsFields(reader(type)) || within.length > 0) {
      collect(type, reader(type), List.of(within), fields);
    }
    return fields;
  }

  private void collect(
      JavaType declared,
      @Nullable JsonDeserializer<?> reader,
      List<String> path,
      List<Field> fields) {
    JavaType of = content(declared);
    if (!(reader instanceof BeanDeserializerBase bean)
        || !readsFields(bean)
        || path.size() == DEEPEST) {
      fields.add(field(path, of, reader));
      return;
    }
    Iterator<SettableBeanProperty> properties = bean.properties();
    while (properties.hasNext()) {
      SettableBeanProperty property = properties.next();
      List<String> longer = new ArrayList<>(path);
      longer.add(property.getName());
      if (hasOwnReader(property)) {
        fields.add(new Field(longer, Field.Kind.TEXT, false));
      } else if (hasOwnPattern(property)) {
        fields.add(new Field(longer, kindOf(content(property.getType())), false));
      } else {
        collect(property.getType(), property.getValueDeserializer(), longer, fields);
      }
    }
  }

  private Field field(List<String> path, JavaType of, @Nullable JsonDeserializer<?> declared) {
    // What reads an Optional does not show what reads its content.
    JsonDeserializer<?> reader =
        declared == null || declared instanceof ReferenceTypeDeserializer ? reader(of) : declared;
    return reader instanceof StrictTime time && time.readsInstants()
        ? new Field(path, Field.Kind.INSTANT, time.needsOffset())
        : new Field(path, kindOf(of), reader instanceof StrictText text && text.isStrict());
  }

  private boolean hasOwnPattern(SettableBeanProperty property) {
    return property.findPropertyFormat(context.getConfig(), Object.class).hasPattern();
  }

  private boolean hasOwnReader(SettableBeanProperty property) {
    return property.getMember() != null
        && context.getAnnotationIntrospector().findDeserializer(property.getMember()) != null;
  }

  private static JavaType content(JavaType declared) {
    return declared.isReferenceType() ? declared.getReferencedType() : declared;
  }

  private static Field.Kind kindOf(JavaType type) {
    Class<?> raw = type.getRawClass();
    Class<?> boxed = raw.isPrimitive() ? ClassUtil.wrapperType(raw) : raw;
    if (Number.class.isAssignableFrom(boxed)) {
      return Field.Kind.NUMBER;
    } else if (boxed == Boolean.class) {
      return Field.Kind.BOOLEAN;
    } else if (Temporal.class.isAssignableFrom(raw)) {
      return Field.Kind.TIME;
    }
    boolean holdsValues =
        type.isContainerType() || type.isRecordType() || type.isTypeOrSubTypeOf(Iterable.class);
    return holdsValues && raw != byte[].class ? Field.Kind.JSON : Field.Kind.TEXT;
  }

  /** Whether it reads an object field by field, and nothing else through a delegating creator. */
  private static boolean readsFields(JsonDeserializer<?> reader) {
    if (!(reader instanceof BeanDeserializer || reader instanceof BuilderBasedDeserializer)) {
      return false;
    }
    ValueInstantiator creator = ((BeanDeserializerBase) reader).getValueInstantiator();
    return !creator.canCreateUsingDelegate() && !creator.canCreateUsingArrayDelegate();
  }

  private boolean isTaggedInArray() {
    try {
      TypeDeserializer tags = context.getFactory().findTypeDeserializer(context.getConfig(), type);
      return tags != null && tags.getTypeInclusion() == JsonTypeInfo.As.WRAPPER_ARRAY;
    } catch (JsonMappingException e) {
      throw unreadable(e);
    }
  }

  private JsonDeserializer<?> reader(JavaType of) {
    try {
      return context.findContextualValueDeserializer(of, null);
    } catch (JsonMappingException e) {
      throw unreadable(e);
    }
  }

  private IllegalArgumentException unreadable(JsonMappingException e) {
    return new IllegalArgumentException(
        "JSON cannot be read as " + type.toCanonical() + ": " + e.getOriginalMessage(), e);
  }
}
