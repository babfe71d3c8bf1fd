package dev.tine.project;

import static java.util.stream.Collectors.joining;
import static javax.lang.model.element.Modifier.ABSTRACT;
import static javax.lang.model.element.Modifier.FINAL;
import static javax.lang.model.element.Modifier.NATIVE;
import static javax.lang.model.element.Modifier.PROTECTED;
import static javax.lang.model.element.Modifier.PUBLIC;
import static javax.lang.model.element.Modifier.SEALED;

import com.sun.source.util.JavacTask;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import javax.lang.model.element.Element;
import javax.lang.model.element.ElementKind;
import javax.lang.model.element.ExecutableElement;
import javax.lang.model.element.Modifier;
import javax.lang.model.element.Parameterizable;
import javax.lang.model.element.TypeElement;
import javax.lang.model.element.VariableElement;
import javax.lang.model.type.TypeKind;
import javax.lang.model.type.TypeMirror;
import javax.lang.model.util.ElementFilter;
import javax.lang.model.util.Elements;
import javax.lang.model.util.Types;
import javax.tools.JavaCompiler;
import javax.tools.StandardJavaFileManager;
import javax.tools.ToolProvider;

/**
 * Writes the public types outside {@code internal} packages as Java source with no behaviour. That
 * is how a release's API is kept, so that japicmp needs neither its jars nor Git's history.
 */
final class ApiStubs {
  /** Stands for the hidden subtypes of a sealed interface. */
  static final String SUBTYPE = "HiddenSubtype";

  private final Elements elements;
  private final Types types;

  private ApiStubs(JavacTask compiler) {
    elements = compiler.getElements();
    types = compiler.getTypes();
  }

  /** The stub of each top-level type in some directories of classes, by the name of its file. */
  static Map<String, String> of(List<Path> directories, List<Path> libraries) throws IOException {
    JavaCompiler javac = ToolProvider.getSystemJavaCompiler();
    String classPath = Classes.classPath(directories, libraries);
    try (StandardJavaFileManager files = javac.getStandardFileManager(null, null, null)) {
      List<String> options = List.of("-proc:none", "-classpath", classPath);
      ApiStubs writer =
          new ApiStubs((JavacTask) javac.getTask(null, files, unused -> {}, options, null, null));
      Map<String, String> stubs = new TreeMap<>();
      for (String file : Classes.outsideInternal(directories).keySet()) {
        String name = file.replaceFirst("\\.class$", "");
        if (!name.matches(".*[$-].*")) {
          TypeElement type = writer.elements.getTypeElement(name.replace('/', '.'));
          if (isVisible(type)) {
            String header = "package " + writer.elements.getPackageOf(type) + ";\n\n";
            stubs.put(name + ".java", header + writer.type(type));
          }
        }
      }
      return stubs;
    }
  }

  static void write(Map<String, String> stubs, Path directory) throws IOException {
    for (Map.Entry<String, String> stub : stubs.entrySet()) {
      Path file = directory.resolve(stub.getKey());
      Files.createDirectories(file.getParent());
      Files.writeString(file, stub.getValue());
    }
  }

  private String type(TypeElement type) {
    boolean isInterface = type.getKind().isInterface();
    boolean isClass = type.getKind() == ElementKind.CLASS;
    List<String> members = new ArrayList<>();
    String head =
        switch (type.getKind()) {
          case ENUM -> "enum " + type.getSimpleName();
          case RECORD -> "record " + named(type) + parameters(type.getRecordComponents());
          case INTERFACE -> "interface " + named(type);
          case CLASS -> "class " + named(type) + list(" extends ", List.of(superclass(type)));
          default -> throw new IllegalArgumentException("No stub can be written for " + type);
        };
    if (type.getKind() == ElementKind.ENUM) {
      members.add(
          type.getEnclosedElements().stream()
              .filter(member -> member.getKind() == ElementKind.ENUM_CONSTANT)
              .map(Element::getSimpleName)
              .collect(joining(", ", "", ";")));
    }
    withHiddenParents(type).stream()
        .flatMap(declaring -> declaring.getEnclosedElements().stream())
        .filter(member -> isVisible(member) && !isImplicit(member, type))
        .filter(
            member ->
                member.getKind() != ElementKind.CONSTRUCTOR
                    || member.getEnclosingElement().equals(type))
        .filter(
            member ->
                member.getModifiers().contains(PUBLIC) || !type.getModifiers().contains(FINAL))
        .map(member -> member(member, type))
        .distinct()
        .forEach(members::add);
    if (isClass && constructors(type).noneMatch(ApiStubs::isVisible)) {
      members.add("%s() { %s}".formatted(type.getSimpleName(), firstCall(type)));
    }
    // Any subtype will do, since the stubs only have to say that no program can add one.
    List<? extends TypeMirror> permitted = type.getPermittedSubclasses();
    boolean hidesSubtypes =
        permitted.stream().anyMatch(subtype -> !isVisible(types.asElement(subtype)));
    if (isInterface && hidesSubtypes) {
      members.add("non-sealed interface %s extends %s {}".formatted(SUBTYPE, type));
    }
    return modifiers(
            type,
            isClass
                ? List.of()
                : isInterface ? List.of(ABSTRACT) : List.of(ABSTRACT, FINAL, SEALED))
        + head
        + list(
            isInterface ? " extends " : " implements ",
            withHiddenParents(type).stream().flatMap(one -> one.getInterfaces().stream()).toList())
        + (hidesSubtypes || !(isClass || isInterface)
            ? ""
            : list(" permits ", permitted.stream().map(types::erasure).toList()))
        + members.stream().map(member -> member.indent(2)).collect(joining("", " {\n", "}\n"));
  }

  /** A stub takes over the members of parents that a program cannot name. */
  private List<TypeElement> withHiddenParents(TypeElement type) {
    List<TypeElement> all = new ArrayList<>(List.of(type));
    if (types.asElement(type.getSuperclass()) instanceof TypeElement parent
        && (!isVisible(parent) || parent.toString().contains(".internal."))) {
      all.addAll(withHiddenParents(parent));
    }
    return all;
  }

  private TypeMirror superclass(TypeElement type) {
    List<TypeElement> all = withHiddenParents(type);
    return all.get(all.size() - 1).getSuperclass();
  }

  private String member(Element member, TypeElement owner) {
    if (member instanceof TypeElement nested) {
      return type(nested);
    }
    if (member instanceof VariableElement field) {
      Object constant = field.getConstantValue();
      String value =
          constant == null ? anyValue(field.asType()) : elements.getConstantExpression(constant);
      return modifiers(field, List.of()) + declared(field) + " = " + value + ";";
    }
    ExecutableElement method = (ExecutableElement) member;
    boolean isConstructor = method.getKind() == ElementKind.CONSTRUCTOR;
    String parameters = parameters(method.getParameters());
    return modifiers(method, List.of(NATIVE))
        + (typeParameters(method) + " ").stripLeading()
        + (isConstructor
            ? owner.getSimpleName()
            : method.getReturnType() + " " + method.getSimpleName())
        + (method.isVarArgs() ? parameters.replaceFirst("\\[]( \\w+\\))$", "...$1") : parameters)
        + list(" throws ", method.getThrownTypes())
        + (method.getModifiers().contains(ABSTRACT)
            ? ";"
            : " { " + (isConstructor ? firstCall(owner) : "") + "throw null; }");
  }

  /** What a constructor must begin with. */
  private String firstCall(TypeElement owner) {
    if (owner.getKind() == ElementKind.RECORD) {
      return "this" + anyValues(owner.getRecordComponents());
    }
    return constructors((TypeElement) types.asElement(superclass(owner)))
        .filter(ApiStubs::isVisible)
        .findFirst()
        .filter(parent -> !parent.getParameters().isEmpty())
        .map(parent -> "super" + anyValues(parent.getParameters()))
        .orElse("");
  }

  /** Whether the compiler writes this member by itself. */
  private static boolean isImplicit(Element member, TypeElement owner) {
    return switch (member.getKind()) {
      case ENUM_CONSTANT, RECORD_COMPONENT -> true;
      case METHOD ->
          owner.getKind() == ElementKind.ENUM
              && member.toString().matches("values\\(\\)|valueOf\\(java.lang.String\\)");
      case CONSTRUCTOR ->
          owner.getKind() == ElementKind.RECORD
              && typesOf(((ExecutableElement) member).getParameters())
                  .equals(typesOf(owner.getRecordComponents()));
      default -> false;
    };
  }

  private static boolean isVisible(Element element) {
    return element.getModifiers().contains(PUBLIC) || element.getModifiers().contains(PROTECTED);
  }

  private static Stream<ExecutableElement> constructors(TypeElement type) {
    return ElementFilter.constructorsIn(type.getEnclosedElements()).stream();
  }

  private static String modifiers(Element element, List<Modifier> implied) {
    return element.getModifiers().stream()
        .filter(modifier -> !implied.contains(modifier))
        .map(modifier -> modifier + " ")
        .collect(joining());
  }

  private static String named(TypeElement type) {
    return type.getSimpleName() + typeParameters(type);
  }

  private static String typeParameters(Parameterizable generic) {
    return generic.getTypeParameters().isEmpty()
        ? ""
        : generic.getTypeParameters().stream()
            .map(variable -> variable + list(" extends ", variable.getBounds(), " & "))
            .collect(joining(", ", "<", ">"));
  }

  private static String parameters(List<? extends Element> variables) {
    return variables.stream().map(ApiStubs::declared).collect(joining(", ", "(", ")"));
  }

  private static String declared(Element variable) {
    return variable.asType().toString().replace("...", "[]") + " " + variable.getSimpleName();
  }

  private static List<String> typesOf(List<? extends Element> variables) {
    return variables.stream().map(variable -> variable.asType().toString()).toList();
  }

  private static String anyValues(List<? extends Element> variables) {
    return variables.stream()
        .map(variable -> anyValue(variable.asType()))
        .collect(joining(", ", "(", "); "));
  }

  private static String anyValue(TypeMirror type) {
    return type.getKind() == TypeKind.TYPEVAR ? "null" : "(" + type + ") (Object) null";
  }

  private static String list(String word, List<? extends TypeMirror> all) {
    return list(word, all, ", ");
  }

  private static String list(String word, List<? extends TypeMirror> all, String separator) {
    List<String> names =
        all.stream()
            .map(Object::toString)
            .filter(name -> !name.equals("java.lang.Object"))
            .toList();
    return names.isEmpty() ? "" : word + String.join(separator, names);
  }
}
