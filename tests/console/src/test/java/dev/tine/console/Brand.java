package dev.tine.console;

import static org.junit.jupiter.api.Assumptions.abort;

import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import org.openqa.selenium.UnexpectedAlertBehaviour;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;
import org.openqa.selenium.firefox.FirefoxDriver;
import org.openqa.selenium.firefox.FirefoxOptions;
import org.openqa.selenium.firefox.GeckoDriverService;
import org.openqa.selenium.remote.RemoteWebDriver;

/** The browsers that the console is tested in. Neither can look up a name on the internet. */
enum Brand {
  CHROMIUM,
  FIREFOX;

  Browser launch() {
    return new Browser(this == CHROMIUM ? chromium() : firefox());
  }

  private static RemoteWebDriver chromium() {
    ChromeOptions options =
        new ChromeOptions()
            .setBinary(find("CHROME_BIN", "google-chrome", "chromium", "chromium-browser"))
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
                    .formatted(Browser.REBOUND));
    if (System.getProperty("user.name").equals("root")) {
      options.addArguments("--no-sandbox");
    }
    return new ChromeDriver(
        new ChromeDriverService.Builder()
            .usingDriverExecutable(find("CHROMEDRIVER_BIN", "chromedriver"))
            .withTimeout(Duration.ofMinutes(1))
            .build(),
        options);
  }

  private static RemoteWebDriver firefox() {
    FirefoxOptions options =
        new FirefoxOptions()
            .setBinary(find("FIREFOX_BIN", "firefox-esr", "firefox").toPath())
            .addArguments("-headless")
            .addPreference("network.dns.disabled", true)
            .addPreference("network.dns.localDomains", Browser.REBOUND)
            .addPreference("network.proxy.type", 0)
            .addPreference("network.trr.mode", 5)
            .addPreference("datareporting.healthreport.uploadEnabled", false)
            .addPreference("datareporting.usage.uploadEnabled", false)
            // With its viewer off, a refusal in JSON ends on Firefox's error page.
            .addPreference("devtools.jsonview.enabled", false)
            .setUnhandledPromptBehaviour(UnexpectedAlertBehaviour.IGNORE)
            .enableBiDi();
    return new FirefoxDriver(
        new GeckoDriverService.Builder()
            .usingDriverExecutable(find("GECKODRIVER_BIN", "geckodriver"))
            .withTimeout(Duration.ofMinutes(1))
            .build(),
        options);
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
}
