package dev.tine.console;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.abort;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.awaitility.core.ThrowingRunnable;
import org.openqa.selenium.Alert;
import org.openqa.selenium.By;
import org.openqa.selenium.Dimension;
import org.openqa.selenium.Keys;
import org.openqa.selenium.WebElement;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;
import org.openqa.selenium.interactions.Actions;
import org.openqa.selenium.remote.RemoteWebDriver;

/** A headless Chromium that can reach only this machine. */
final class Browser implements AutoCloseable {
  /** A name that resolves to loopback, as one does after its owner has rebound it. */
  static final String REBOUND = "rebound.test";

  private final ChromeDriverService service;
  private final RemoteWebDriver driver;

  Browser() throws IOException {
    File program = find("CHROME_BIN", "google-chrome", "chromium", "chromium-browser");
    service =
        new ChromeDriverService.Builder()
            .usingDriverExecutable(find("CHROMEDRIVER_BIN", "chromedriver"))
            .withTimeout(Duration.ofMinutes(1))
            .build();
    ChromeOptions options =
        new ChromeOptions()
            .setBinary(program)
            .addArguments(
                "--headless",
                "--disable-gpu",
                "--disable-quic",
                "--no-first-run",
                "--disable-background-networking",
                "--disable-component-update",
                "--disable-sync",
                "--no-proxy-server",
                "--host-resolver-rules=MAP %s 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
                    .formatted(REBOUND));
    if (System.getProperty("user.name").equals("root")) {
      options.addArguments("--no-sandbox");
    }
    service.start();
    driver = new RemoteWebDriver(service.getUrl(), options, /* enableTracing= */ false);
  }

  private static File find(String variable, String... names) {
    if (System.getenv(variable) != null) {
      return new File(System.getenv(variable));
    }
    for (String name : names) {
      for (String directory : System.getenv("PATH").split(File.pathSeparator, -1)) {
        if (Files.isExecutable(Path.of(directory, name))) {
          return new File(directory, name);
        }
      }
    }
    String reason =
        "The console's tests need %s on the PATH, or its file in %s."
            .formatted(String.join(" or ", names), variable);
    if ("true".equals(System.getenv("CI"))) {
      throw new IllegalStateException(reason);
    }
    return abort(reason);
  }

  /** Waits until an assertion holds. */
  static void soon(ThrowingRunnable assertion) {
    await().pollInSameThread().atMost(Duration.ofSeconds(90)).untilAsserted(assertion);
  }

  void open(String url) {
    driver.get(url);
  }

  void click(String selector) {
    element(selector).click();
  }

  /** Two clicks that are far enough apart for a reply to come between them. */
  void doubleClick(String selector) {
    new Actions(driver).click(element(selector)).pause(300).click().perform();
  }

  /** Moves the focus to an element, and presses Enter. */
  void pressEnter(String selector) {
    element(selector).sendKeys(Keys.ENTER);
  }

  void choose(String select, String option) {
    element(select).findElement(By.xpath("option[.='" + option + "']")).click();
  }

  boolean hasFocus(String selector) {
    return element(selector).equals(driver.switchTo().activeElement());
  }

  /** Whether all of an element is within the window, as it is scrolled now. */
  boolean isInView(String selector) {
    return (Boolean)
        run(
            """
            const box = document.querySelector(arguments[0]).getBoundingClientRect();
            return box.width > 0 && box.left >= 0 && box.top >= 0
                && box.right <= innerWidth && box.bottom <= innerHeight;
            """,
            selector);
  }

  void resize(int width, int height) {
    driver.switchTo().defaultContent();
    driver.manage().window().setSize(new Dimension(width, height));
    soon(() -> assertThat(run("return innerWidth")).isEqualTo((long) width));
  }

  /** The question that the page has put to the user. */
  Alert question() {
    return driver.switchTo().alert();
  }

  void type(String selector, String text) {
    element(selector).clear();
    element(selector).sendKeys(text);
  }

  String text(String selector) {
    return element(selector).getText();
  }

  /** The text of each element that matches, all read at one instant. */
  List<String> texts(String selector) {
    return strings(
        "return [...document.querySelectorAll(arguments[0])].map(e => (e.innerText ?? e.textContent).trim().replace(/\\s+/g, ' '))",
        selector);
  }

  List<String> strings(String script, Object... arguments) {
    return ((List<?>) run(script, arguments)).stream().map(String::valueOf).toList();
  }

  /** Runs the body of a function in the page, and waits for the promise that it may return. */
  Object run(String script, Object... arguments) {
    return driver.executeScript(script, arguments);
  }

  /** Goes on inside the page's first frame, until the next {@link #open}. */
  void enterFrame() {
    driver.switchTo().frame(0);
  }

  private WebElement element(String selector) {
    return driver.findElement(By.cssSelector(selector));
  }

  @Override
  public void close() {
    driver.quit();
    service.close();
  }
}
