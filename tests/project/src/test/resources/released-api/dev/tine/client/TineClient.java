package dev.tine.client;

public final class TineClient {
  public static dev.tine.client.TineClient of(java.net.URI arg0) { throw null; }
  public static dev.tine.client.TineClient of(java.net.URI arg0, java.lang.String arg1, software.amazon.awssdk.auth.credentials.AwsCredentialsProvider arg2) { throw null; }
  public java.lang.String execute(java.lang.String arg0, java.lang.String arg1) { throw null; }
  public <T> java.util.List<T> call(java.lang.String arg0, java.lang.String arg1, java.lang.Class<T> arg2) { throw null; }
  public <T> java.util.List<T> call(java.lang.String arg0, java.lang.Record arg1, java.lang.Class<T> arg2) { throw null; }
  public <V> dev.tine.client.Range<V> range(java.lang.String arg0, java.lang.Class<V> arg1, java.lang.String... arg2) { throw null; }
  public void buffer(java.lang.String arg0, java.lang.Object arg1) { throw null; }
  public dev.tine.client.Producer producer(java.lang.String arg0) { throw null; }
  public dev.tine.client.Producer producer(java.lang.String arg0, java.lang.String arg1) { throw null; }
  TineClient() { }
}
