package com.example;

import dev.tine.cdk.TineService;
import java.nio.file.Path;
import software.amazon.awscdk.App;
import software.amazon.awscdk.Stack;

/** The AWS stack. It runs in the directory above this project. */
public final class Deploy {
  private Deploy() {}

  public static void main(String[] args) {
    App app = new App();
    Stack stack = new Stack(app, "views");

    TineService service = TineService.Builder.create(stack, "Tine", Path.of("app")).build();
    service.addQueueSource("events");

    app.synth();
  }
}
