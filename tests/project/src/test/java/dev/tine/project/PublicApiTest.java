package dev.tine.project;

import static com.tngtech.archunit.core.domain.JavaModifier.ABSTRACT;
import static com.tngtech.archunit.core.domain.JavaModifier.PROTECTED;
import static com.tngtech.archunit.core.domain.JavaModifier.PUBLIC;
import static com.tngtech.archunit.core.domain.JavaModifier.STATIC;
import static com.tngtech.archunit.core.domain.JavaModifier.SYNTHETIC;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaCodeUnit;
import com.tngtech.archunit.core.domain.JavaField;
import com.tngtech.archunit.core.domain.JavaMember;
import com.tngtech.archunit.core.domain.JavaModifier;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;

/**
 * A program written against one release works in every later one. So a line of public-api.txt never
 * changes or goes, and a new one, which must not be abstract in an old type, is a new promise.
 */
class PublicApiTest {
  private final List<String> members =
      Checkout.classes("shared-model", "functions", "infra").stream()
          .filter(type -> !type.getPackageName().contains(".internal") && isVisible(type))
          .flatMap(type -> type.getMembers().stream())
          .filter(member -> isVisible(member.getModifiers()))
          .map(PublicApiTest::signature)
          .sorted()
          .toList();

  @Test
  void thePublicMembersAreThoseThatArePromised() throws IOException {
    Files.write(Path.of("target/public-api.txt"), members);

    assertThat(members)
        .as("target/public-api.txt")
        .containsExactlyInAnyOrderElementsOf(
            Files.readAllLines(Path.of("src/test/resources/public-api.txt")));
  }

  @Test
  void noneOfThemTakesOrGivesAnInternalType() {
    assertThat(members).isNotEmpty().noneMatch(member -> member.contains(".internal."));
  }

  private static boolean isVisible(JavaClass type) {
    return isVisible(type.getModifiers())
        && type.getEnclosingClass().map(PublicApiTest::isVisible).orElse(true);
  }

  private static boolean isVisible(Set<JavaModifier> modifiers) {
    return (modifiers.contains(PUBLIC) || modifiers.contains(PROTECTED))
        && !modifiers.contains(SYNTHETIC);
  }

  private static String signature(JavaMember member) {
    JavaClass type =
        member instanceof JavaCodeUnit code
            ? code.getRawReturnType()
            : ((JavaField) member).getRawType();
    return member.getFullName()
        + ": "
        + type.getName()
        + (member.getModifiers().contains(STATIC) ? ", static" : "")
        + (member.getModifiers().contains(ABSTRACT) ? ", abstract" : "");
  }
}
