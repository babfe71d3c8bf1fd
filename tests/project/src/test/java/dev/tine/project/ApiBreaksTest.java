package dev.tine.project;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Compiles a small API before and after a change, and asks whether the change is a break. */
class ApiBreaksTest {
  @TempDir Path directory;

  @ParameterizedTest(name = "{0}")
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          a type is hidden | public class A {} | class A {}
          a class becomes an interface | public abstract class A { A() {} } | public interface A {}
          a class becomes final | public class A {} | public final class A {}
          a class becomes abstract | public class A {} | public abstract class A {}
          an interface is sealed | public interface A {} | public sealed interface A {} record B() implements A {}
          a nested class needs an instance | public static class A {} | public class A {}
          an interface is dropped | public class A implements Cloneable {} | public class A {}
          a superclass changes | public class A extends RuntimeException {} | public class A extends Exception {}
          a hidden parent drops an interface | public class A extends B {} class B implements Cloneable {} | public class A extends B {} class B {}
          a hidden parent drops a method | public class A extends B {} class B { public void m() {} } | public class A extends B {} class B {}
          a supertype's argument changes | public interface B<T> {} public class A implements B<Long> {} | public interface B<T> {} public class A implements B<String> {}
          a type gains a variable | public class A<T> {} | public class A<T, U> {}
          a type's variable gains a bound | public class A<T> {} | public class A<T extends Number> {}
          a method's variable gains a bound | public <T> void m(List<T> t) {} | public <T extends Number> void m(List<T> t) {}
          a wildcard is dropped | public void m(List<? extends Number> n) {} | public void m(List<Number> n) {}
          a result's argument changes | public native List<Long> m(); | public native List<Integer> m();
          a method is removed | public void m() {} | ''
          a method becomes protected | public void m() {} | protected void m() {}
          a method becomes static | public void m() {} | public static void m() {}
          a method becomes final | public void m() {} | public final void m() {}
          a method gains an exception | public void m() {} | public void m() throws Exception {}
          a method loses an exception | public void m() throws java.io.IOException {} | public void m() {}
          varargs become an array | public void m(int... n) {} | public void m(int[] n) {}
          a protected method is hidden | protected void m() {} | void m() {}
          a protected field is retyped | protected int n; | protected long n;
          a constructor is hidden | public class A { protected A() {} } | public class A { A() {} }
          a field becomes final | public int n; | public final int n = hashCode();
          a constant changes | public static final int N = 1; | public static final int N = 2;
          an enum loses a constant | public enum A { X, Y } | public enum A { X }
          a record gains a component | public record A(int x) {} | public record A(int x, int y) {}
          an interface gains an abstract method | public interface A {} | public interface A { void m(); }
          an interface inherits an abstract method | public interface A {} | public interface A extends Runnable {}
          a default is withdrawn | public interface A { default void m() {} } | public interface A { void m(); }
          a class gains an abstract method | public abstract class A {} | public abstract class A { protected abstract void m(); }
          """)
  void aBreakIsCaught(String change, String before, String after) throws IOException {
    assertThat(ApiBreaks.between(released(before), compiled(after), List.of()))
        .as(change)
        .isNotEmpty();
  }

  @ParameterizedTest(name = "{0}")
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          a new interface | '' | public interface A { void m(); }
          a new method and constant | '' | public final void m() {} public static final int N = 1;
          a hidden constructor changes | public class A { A() {} } | public class A { private A(int n) {} }
          a new default method | public interface A {} | public interface A { default void m() {} }
          a new supertype | public class A {} | public class A implements Cloneable {}
          an abstract method gains a default | public interface A { void m(); } | public interface A { default void m() {} }
          a class is no longer final | public final class A {} | public class A {}
          a method moves up | public class A { public void m() {} } | public class A extends B {} public class B { public void m() {} }
          a sealed interface grows | public sealed interface A {} record B() implements A {} | public sealed interface A { int n(); } record B(int n) implements A {}
          """)
  void aCompatibleChangeIsAllowed(String change, String before, String after) throws IOException {
    assertThat(ApiBreaks.between(released(before), compiled(after), List.of()))
        .as(change)
        .isEmpty();
  }

  @Test
  void aBreakIsNamedByItsTypeAndItsMember() throws IOException {
    List<Path> before =
        released(
            "public class A { public int n; public void m() {} } public interface B { void m(); }");

    assertThat(ApiBreaks.between(before, compiled("public class A {}"), List.of()))
        .containsOnlyKeys("Api.A.m", "Api.A.n", "Api.B");
  }

  /** By way of stubs, as a release's API is kept. */
  private List<Path> released(String members) throws IOException {
    Path stubs = Files.createTempDirectory(directory, "stubs");
    ApiStubs.write(ApiStubs.of(compiled(members), List.of()), stubs);
    return List.of(Classes.compile(stubs, stubs, List.of()));
  }

  private List<Path> compiled(String members) throws IOException {
    Path classes = Files.createTempDirectory(directory, "api");
    Files.writeString(
        classes.resolve("Api.java"),
        "package sample; import java.util.List; public class Api { " + members + " }");
    return List.of(Classes.compile(classes, classes, List.of()));
  }
}
