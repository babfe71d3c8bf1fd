package dev.tine.cdk;

public final class TineService extends software.constructs.Construct {
  public static final class Builder {
    public static dev.tine.cdk.TineService.Builder create(software.constructs.Construct arg0, java.lang.String arg1, java.nio.file.Path arg2) { throw null; }
    public dev.tine.cdk.TineService.Builder restApi(boolean arg0) { throw null; }
    public dev.tine.cdk.TineService.Builder throttle(int arg0, int arg1) { throw null; }
    public dev.tine.cdk.TineService.Builder memory(int arg0) { throw null; }
    public dev.tine.cdk.TineService.Builder logRetention(software.amazon.awscdk.services.logs.RetentionDays arg0) { throw null; }
    public dev.tine.cdk.TineService.Builder alarmTopic(software.amazon.awscdk.services.sns.ITopic arg0) { throw null; }
    public dev.tine.cdk.TineService.Builder maxFailureShare(double arg0) { throw null; }
    public dev.tine.cdk.TineService.Builder tables(java.lang.String arg0, java.lang.String arg1) { throw null; }
    public dev.tine.cdk.TineService.Builder warmThroughput(int arg0, int arg1) { throw null; }
    public dev.tine.cdk.TineService.Builder vpc(software.amazon.awscdk.services.ec2.IVpc arg0, software.amazon.awscdk.services.ec2.SubnetSelection arg1) { throw null; }
    public dev.tine.cdk.TineService.Builder paused(boolean arg0) { throw null; }
    public dev.tine.cdk.TineService build() { throw null; }
    Builder() { }
  }
  public software.amazon.awscdk.services.kinesis.IStream addKinesisSource(java.lang.String arg0) { throw null; }
  public void addKinesisSource(java.lang.String arg0, software.amazon.awscdk.services.kinesis.IStream arg1) { throw null; }
  public software.amazon.awscdk.services.sqs.IQueue addFifoQueueSource(java.lang.String arg0) { throw null; }
  public software.amazon.awscdk.services.sqs.IQueue addQueueSource(java.lang.String arg0) { throw null; }
  public void addQueueSource(java.lang.String arg0, software.amazon.awscdk.services.sqs.IQueue arg1) { throw null; }
  public void addBuffer(java.lang.String arg0) { throw null; }
  public software.amazon.awscdk.services.s3.IBucket addS3Store(java.lang.String arg0) { throw null; }
  public void addS3Store(java.lang.String arg0, software.amazon.awscdk.services.s3.IBucket arg1) { throw null; }
  public void addStore(java.lang.String arg0, java.lang.String arg1) { throw null; }
  public void addStore(java.lang.String arg0, java.lang.String arg1, java.lang.String arg2) { throw null; }
  public software.amazon.awscdk.services.iam.Grant grantQuery(software.amazon.awscdk.services.iam.IGrantable arg0) { throw null; }
  public software.amazon.awscdk.services.iam.Grant grantFunctions(software.amazon.awscdk.services.iam.IGrantable arg0, java.lang.String... arg1) { throw null; }
  public software.amazon.awscdk.services.iam.Grant grantSubjectQuery(software.amazon.awscdk.services.iam.IGrantable arg0, java.lang.String arg1, java.lang.String... arg2) { throw null; }
  public software.amazon.awscdk.services.iam.Grant grantIngest(software.amazon.awscdk.services.iam.IGrantable arg0) { throw null; }
  public software.amazon.awscdk.services.iam.Grant grantStreams(software.amazon.awscdk.services.iam.IGrantable arg0, java.lang.String... arg1) { throw null; }
  public software.amazon.awscdk.services.iam.Grant grantDeadLetters(software.amazon.awscdk.services.iam.IGrantable arg0) { throw null; }
  public software.amazon.awscdk.services.iam.Grant grantHistory(software.amazon.awscdk.services.iam.IGrantable arg0) { throw null; }
  public software.amazon.awscdk.services.iam.Grant grantSubjectHistory(software.amazon.awscdk.services.iam.IGrantable arg0, java.lang.String arg1) { throw null; }
  public software.amazon.awscdk.services.iam.Grant grantClose(software.amazon.awscdk.services.iam.IGrantable arg0) { throw null; }
  public software.amazon.awscdk.services.iam.Grant grantRebuild(software.amazon.awscdk.services.iam.IGrantable arg0) { throw null; }
  public software.amazon.awscdk.services.iam.Grant grantCancel(software.amazon.awscdk.services.iam.IGrantable arg0) { throw null; }
  public software.amazon.awscdk.services.iam.Grant grantErase(software.amazon.awscdk.services.iam.IGrantable arg0) { throw null; }
  public software.amazon.awscdk.services.sqs.IQueue outboxQueue() { throw null; }
  public java.lang.String url() { throw null; }
  public software.amazon.awscdk.services.lambda.Function ingestFunction() { throw null; }
  public software.amazon.awscdk.services.lambda.Function queryFunction() { throw null; }
  TineService() { super((software.amazon.jsii.JsiiObjectRef) (Object) null); }
}
