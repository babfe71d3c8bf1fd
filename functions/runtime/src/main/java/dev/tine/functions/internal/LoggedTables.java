package dev.tine.functions.internal;

import java.util.Map;
import java.util.Set;
import software.amazon.awssdk.core.SdkRequest;
import software.amazon.awssdk.core.interceptor.Context;
import software.amazon.awssdk.core.interceptor.ExecutionAttributes;
import software.amazon.awssdk.core.interceptor.ExecutionInterceptor;
import software.amazon.awssdk.core.interceptor.SdkExecutionAttribute;

/** Logs each call of a DynamoDB client, once for every table that it names. */
record LoggedTables(RequestLog log) implements ExecutionInterceptor {
  @Override
  public void beforeExecution(Context.BeforeExecution call, ExecutionAttributes attributes) {
    String operation = attributes.getAttribute(SdkExecutionAttribute.OPERATION_NAME);
    tables(call.request()).forEach(table -> log.add("dynamodb", operation, table.toString(), ""));
  }

  /** IAM takes an index for a resource of its own. */
  private static Set<?> tables(SdkRequest request) {
    if (request.getValueForField("RequestItems", Object.class).orElse("")
        instanceof Map<?, ?> batch) {
      return batch.keySet();
    }
    return Set.of(
        request.getValueForField("TableName", String.class).orElse("*")
            + request
                .getValueForField("IndexName", String.class)
                .map("/index/"::concat)
                .orElse(""));
  }
}
