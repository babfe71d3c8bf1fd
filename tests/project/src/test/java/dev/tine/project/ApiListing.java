package dev.tine.project;

import static java.util.stream.Collectors.joining;

import com.sun.source.util.JavacTask;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.stream.Stream;
import javax.lang.model.element.Element;
import javax.lang.model.element.ElementKind;
import javax.lang.model.element.ExecutableElement;
import javax.lang.model.element.Modifier;
import javax.lang.model.element.TypeElement;
import javax.lang.model.element.TypeParameterElement;
import javax.lang.model.element.VariableElement;
import javax.lang.model.type.DeclaredType;
import javax.lang.model.type.ExecutableType;
import javax.lang.model.type.TypeKind;
import javax.lang.model.type.TypeMirror;
import javax.lang.model.util.ElementFilter;
import javax.lang.model.util.Elements;
import javax.lang.model.util.Types;
import javax.tools.JavaCompiler;
import javax.tools.StandardJavaFileManager;
import javax.tools.ToolProvider;

/**
 * Lists what the compiler shows a program of the classes outside {@code internal} packages.
 *
 * <p>Each line starts with a type's name and states one fact. A line that ends in {@code is
 * abstract}, {@code is final} or {@code is sealed} is a restriction on programs. Every other line
 * is something that a program may rely on.
 */
final class ApiListing {
  static final List<Modifier> RESTRICTIONS =
      List.of(Modifier.ABSTRACT, Modifier.FINAL, Modifier.SEALED);

  private final Elements elements;
  private final Types types;
  private final SortedSet<String> lines = new TreeSet<>();

  private ApiListing(JavacTask compiler) {
    elements = compiler.getElements();
    types = compiler.getTypes();
  }

  /** The listing of the class files in some directories. */
  static SortedSet<String> of(List<Path> directories) throws IOException {
    JavaCompiler javac = ToolProvider.getSystemJavaCompiler();
    String classPath =
        directories.stream().map(Path::toString).collect(joining(File.pathSeparator));
    try (StandardJavaFileManager files = javac.getStandardFileManager(null, null, null)) {
      List<String> options = List.of("--release", "17", "-proc:none", "-classpath", classPath);
      ApiListing listing =
          new ApiListing((JavacTask) javac.getTask(null, files, unused -> {}, options, null, null));
      for (Path directory : directories) {
        publicPackages(directory).forEach(listing::addPackage);
      }
      return listing.lines;
    }
  }

  private static List<String> publicPackages(Path directory) throws IOException {
    try (Stream<Path> files = Files.walk(directory)) {
      return files
          .filter(file -> file.toString().endsWith(".class"))
          .map(file -> directory.relativize(file.getParent()).toString())
          .map(path -> path.replace(File.separatorChar, '.'))
          .filter(name -> !name.contains(".internal"))
          .distinct()
          .toList();
    }
  }

  private void addPackage(String name) {
    addTypesIn(elements.getPackageElement(name));
  }

  private void addTypesIn(Element parent) {
    ElementFilter.typesIn(parent.getEnclosedElements()).stream()
        .filter(ApiListing::isVisible)
        .forEach(this::addType);
  }

  private void addType(TypeElement type) {
    add(type, "is " + access(type) + kind(type) + variables(type.getTypeParameters()));
    // Whether an enum is final or abstract depends on its constants' bodies, which are private.
    if (type.getKind() != ElementKind.ENUM) {
      addRestrictions(type, "", type);
    }
    addSupertypes(type, type.asType());
    for (Element member : elements.getAllMembers(type)) {
      if (isVisible(member) && !(member instanceof TypeElement) && isListed(type, member)) {
        String signature = access(member) + signature(type, member);
        add(type, "has " + signature);
        addRestrictions(type, "has " + signature + " which ", member);
      }
    }
    addTypesIn(type);
  }

  /**
   * No program can reach a protected member of a final class. What a type inherits from the JDK is
   * left out too, unless a subtype would have to write it.
   */
  private boolean isListed(TypeElement type, Element member) {
    if (member.getModifiers().contains(Modifier.PROTECTED)
        && type.getModifiers().contains(Modifier.FINAL)) {
      return false;
    }
    if (elements.getModuleOf(member).isUnnamed()) {
      return true;
    }
    return member.getModifiers().contains(Modifier.ABSTRACT)
        && type.getModifiers().contains(Modifier.ABSTRACT);
  }

  private void addSupertypes(TypeElement type, TypeMirror of) {
    for (TypeMirror supertype : types.directSupertypes(of)) {
      Element element = types.asElement(supertype);
      // A library's class is not on the class path, so only its name is known.
      boolean isMissing = element.asType().getKind() == TypeKind.ERROR;
      String name = element.toString();
      if ((isMissing || isVisible(element))
          && !name.equals("java.lang.Object")
          && !name.contains(".internal.")) {
        add(type, "extends " + supertype);
      }
      if (!isMissing && elements.getModuleOf(element).isUnnamed()) {
        addSupertypes(type, supertype);
      }
    }
  }

  private void addRestrictions(TypeElement type, String subject, Element element) {
    RESTRICTIONS.stream()
        .filter(element.getModifiers()::contains)
        .forEach(restriction -> add(type, subject + "is " + restriction));
  }

  private String signature(TypeElement type, Element member) {
    TypeMirror resolved = types.asMemberOf((DeclaredType) type.asType(), member);
    if (member instanceof VariableElement field) {
      // A program holds a copy of a constant, so its value is part of the promise.
      Object constant = field.getConstantValue();
      String value = constant == null ? "" : " = " + elements.getConstantExpression(constant);
      return field.getSimpleName() + ": " + resolved + value;
    }
    ExecutableElement method = (ExecutableElement) member;
    ExecutableType shape = (ExecutableType) resolved;
    String parameters = joined(shape.getParameterTypes(), ", ");
    return method.getSimpleName()
        + variables(method.getTypeParameters())
        + "("
        + (method.isVarArgs() ? parameters.replaceFirst("\\[]$", "...") : parameters)
        + "): "
        + shape.getReturnType()
        + (shape.getThrownTypes().isEmpty() ? "" : " throws ")
        + joined(shape.getThrownTypes(), ", ");
  }

  private static String variables(List<? extends TypeParameterElement> variables) {
    return variables.isEmpty()
        ? ""
        : variables.stream()
            .map(variable -> variable + " extends " + joined(variable.getBounds(), " & "))
            .collect(joining(", ", "<", ">"));
  }

  private static String kind(TypeElement type) {
    return switch (type.getKind()) {
      case ANNOTATION_TYPE -> "annotation";
      case ENUM -> "enum";
      case INTERFACE -> "interface";
      case RECORD -> "record";
      default -> "class";
    };
  }

  private static String access(Element element) {
    Set<Modifier> modifiers = element.getModifiers();
    return (modifiers.contains(Modifier.PUBLIC) ? "public " : "protected ")
        + (modifiers.contains(Modifier.STATIC) ? "static " : "");
  }

  private static boolean isVisible(Element element) {
    return element.getModifiers().contains(Modifier.PUBLIC)
        || element.getModifiers().contains(Modifier.PROTECTED);
  }

  private static String joined(Collection<?> parts, String separator) {
    return parts.stream().map(Object::toString).collect(joining(separator));
  }

  /** Only later compilers read annotations on types, so those go, as does what needs no saying. */
  private void add(TypeElement type, String fact) {
    String plain =
        fact.replaceAll("@[\\w.]+ ", "")
            .replaceAll(" extends java\\.lang\\.Object(?=[,>])", "")
            .replaceAll("java\\.lang\\.(?=[A-Z])", "");
    lines.add(type.getQualifiedName() + " " + plain);
  }
}
