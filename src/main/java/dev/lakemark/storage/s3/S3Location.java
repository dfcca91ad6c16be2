package dev.lakemark.storage.s3;

import com.google.common.collect.Lists;
import dev.lakemark.spi.LakemarkException;
import dev.lakemark.spi.storage.Location;
import dev.lakemark.spi.storage.S3Config;
import dev.lakemark.spi.storage.StorageService;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.commons.lang3.exception.ExceptionUtils;
import software.amazon.awssdk.core.checksums.RequestChecksumCalculation;
import software.amazon.awssdk.core.checksums.ResponseChecksumValidation;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.http.apache.ApacheHttpClient;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.s3.LegacyMd5Plugin;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.S3ClientBuilder;
import software.amazon.awssdk.services.s3.model.CopyObjectRequest;
import software.amazon.awssdk.services.s3.model.Delete;
import software.amazon.awssdk.services.s3.model.ListObjectsV2Request;
import software.amazon.awssdk.services.s3.model.ObjectIdentifier;
import software.amazon.awssdk.services.s3.model.PutObjectRequest;
import software.amazon.awssdk.services.s3.model.S3Error;
import software.amazon.awssdk.services.s3.model.S3Exception;
import software.amazon.awssdk.services.s3.model.S3Object;

/** A location in S3 or an S3-compatible service. */
public record S3Location(S3Config config, String bucket, String key) implements Location {
  /** Includes retries. Uploads override it. */
  private static final Duration API_CALL_TIMEOUT = Duration.ofSeconds(20);

  private static final Map<S3Config, S3Client> CLIENTS = new ConcurrentHashMap<>();

  /** S3's limit for one DeleteObjects request. */
  private static final int DELETE_BATCH_SIZE = 1000;

  private static final Duration UPLOAD_TIMEOUT = Duration.ofHours(1);

  /** Parses {@code <scheme>://bucket/key}. */
  public static S3Location of(String address, S3Config config) {
    String[] parts = address.replaceFirst("^\\w+://", "").replaceFirst("/+$", "").split("/", 2);
    return new S3Location(config, parts[0], parts.length > 1 ? parts[1] : "");
  }

  @Override
  public String getAddress() {
    return (config.isGcs() ? "gs://" : "s3://") + bucket + (key.isEmpty() ? "" : "/" + key);
  }

  @Override
  public StorageService getStorageService() {
    return config.service();
  }

  @Override
  public Optional<S3Config> getS3Config() {
    return Optional.of(config);
  }

  @Override
  public Location resolve(String path) {
    return new S3Location(config, bucket, getPrefix() + path);
  }

  @Override
  public Optional<Location> getParent() {
    String parentKey = key.substring(0, Math.max(0, key.lastIndexOf('/')));
    return key.isEmpty()
        ? Optional.empty()
        : Optional.of(new S3Location(config, bucket, parentKey));
  }

  @Override
  public List<Entry> listFiles() {
    String prefix = getPrefix();
    return listObjects()
        .map(object ->
            new Entry(
                object.key().substring(prefix.length()),
                object.size(),
                String.valueOf(object.eTag())))
        .toList();
  }

  @Override
  public long getChangeTimeMillis() {
    return listObjects()
        .mapToLong(object ->
            object.lastModified() == null ? Long.MAX_VALUE : object.lastModified().toEpochMilli())
        .max()
        .orElse(0);
  }

  private Stream<S3Object> listObjects() {
    String prefix = getPrefix();
    Consumer<ListObjectsV2Request.Builder> request = list -> list.bucket(bucket).prefix(prefix);
    return executeRequest(
            "list", s3 -> s3.listObjectsV2Paginator(request).contents().stream().toList())
        .stream()
        .filter(object -> !object.key().equals(prefix));
  }

  @Override
  public Optional<String> readString() {
    return executeIfExists(
        "read", s3 -> s3.getObjectAsBytes(get -> get.bucket(bucket).key(key)).asUtf8String());
  }

  @Override
  public byte[] readRange(long offset, int byteCount) {
    String range = "bytes=" + offset + "-" + (offset + byteCount - 1);
    return executeRequest(
        "read",
        s3 -> s3.getObjectAsBytes(get -> get.bucket(bucket).key(key).range(range)).asByteArray());
  }

  @Override
  public void writeString(String text) {
    executeRequest(
        "write",
        s3 -> s3.putObject(put -> put.bucket(bucket).key(key), RequestBody.fromString(text)));
  }

  public void writeBytes(byte[] content) {
    executeRequest(
        "write",
        s3 -> s3.putObject(put -> put.bucket(bucket).key(key), RequestBody.fromBytes(content)));
  }

  @Override
  public void upload(Path file) {
    PutObjectRequest request =
        PutObjectRequest.builder()
            .bucket(bucket)
            .key(key)
            .overrideConfiguration(overrides -> overrides.apiCallTimeout(UPLOAD_TIMEOUT))
            .build();
    executeRequest("write", s3 -> s3.putObject(request, file));
  }

  @Override
  public void cloneFrom(Location source, long byteCount) {
    if (!(source instanceof S3Location object) || !object.config.equals(config)) {
      Location.super.cloneFrom(source, byteCount);
      return;
    }
    CopyObjectRequest request =
        CopyObjectRequest.builder()
            .sourceBucket(object.bucket)
            .sourceKey(object.key)
            .destinationBucket(bucket)
            .destinationKey(key)
            .overrideConfiguration(overrides -> overrides.apiCallTimeout(UPLOAD_TIMEOUT))
            .build();
    executeRequest("copy " + source.getAddress() + " to", s3 -> s3.copyObject(request));
  }

  @Override
  public void delete() {
    // Hadoop represents a directory as an empty object whose key ends in a slash.
    List<ObjectIdentifier> objects =
        Stream.concat(
                listFiles().stream().map(file -> getPrefix() + file.path()),
                Stream.of(getPrefix(), key))
            .map(name -> ObjectIdentifier.builder().key(name).build())
            .toList();
    if (config.isGcs()) {
      // GCS may lack DeleteObjects and, unlike S3, returns 404 for a missing key.
      for (ObjectIdentifier object : objects) {
        executeIfExists(
            "delete", s3 -> s3.deleteObject(one -> one.bucket(bucket).key(object.key())));
      }
      return;
    }
    for (List<ObjectIdentifier> batch : Lists.partition(objects, DELETE_BATCH_SIZE)) {
      Delete delete = Delete.builder().objects(batch).build();
      List<S3Error> errors =
          executeRequest("delete", s3 -> s3.deleteObjects(all -> all.bucket(bucket).delete(delete)))
              .errors();
      if (!errors.isEmpty()) {
        S3Error error = errors.getFirst();
        throw new LakemarkException(
            "Cannot delete %s in %s: %s".formatted(error.key(), bucket, error.message()));
      }
    }
  }

  private String getPrefix() {
    return key.isEmpty() ? "" : key + "/";
  }

  private <T> Optional<T> executeIfExists(String operation, Function<S3Client, T> request) {
    try {
      return Optional.of(executeRequest(operation, request));
    } catch (LakemarkException e) {
      if (e.getCause() instanceof S3Exception cause
          && "NoSuchKey".equals(cause.awsErrorDetails().errorCode())) {
        return Optional.empty();
      }
      throw e;
    }
  }

  private <T> T executeRequest(String operation, Function<S3Client, T> request) {
    try {
      return request.apply(CLIENTS.computeIfAbsent(config, S3Location::createClient));
    } catch (SdkException e) {
      throw new LakemarkException(
          "Cannot " + operation + " " + getAddress() + ": " + describeError(e), e);
    }
  }

  private String describeError(SdkException failure) {
    if (!(failure instanceof S3Exception serviceError)) {
      String message = String.valueOf(failure.getMessage());
      return message.contains("Unable to load credentials")
          ? "no AWS credentials were found. Set s3_access_key_id and s3_secret_access_key, or configure the default AWS credential chain."
              + " If the profile's session has expired, run aws sso login or aws login."
          : "no answer from %s (%s). Check %s."
              .formatted(
                  config.endpoint().map(Object::toString).orElse("S3 in " + config.region()),
                  ExceptionUtils.getRootCause(failure).getMessage(),
                  config.isGcs() ? "gcs_endpoint" : "s3_endpoint, s3_use_ssl and region");
    }
    String code = String.valueOf(serviceError.awsErrorDetails().errorCode());
    String advice =
        switch (code) {
          case "PermanentRedirect",
              "AuthorizationHeaderMalformed",
              "IllegalLocationConstraintException" ->
              " The region is set to " + config.region() + ".";
          case "InvalidAccessKeyId", "SignatureDoesNotMatch", "AccessDenied" ->
              " Check the access key and its secret.";
          default -> "";
        };
    String message = serviceError.awsErrorDetails().errorMessage();
    // A proxy or a non-S3 server responds without an S3 error document.
    return message == null
        ? "the store answered HTTP " + serviceError.statusCode() + "."
        : code + " (HTTP " + serviceError.statusCode() + "): " + message + advice;
  }

  private static S3Client createClient(S3Config config) {
    S3ClientBuilder builder =
        S3Client.builder()
            .httpClientBuilder(ApacheHttpClient.builder())
            .region(Region.of(config.region()))
            .forcePathStyle(config.pathStyle())
            .overrideConfiguration(overrides -> overrides.apiCallTimeout(API_CALL_TIMEOUT));
    if (config.endpoint().isPresent()) {
      // Many S3-compatible services support only MD5 checksums.
      builder
          .endpointOverride(config.endpoint().get())
          .requestChecksumCalculation(RequestChecksumCalculation.WHEN_REQUIRED)
          .responseChecksumValidation(ResponseChecksumValidation.WHEN_REQUIRED)
          .addPlugin(LegacyMd5Plugin.create());
    }
    builder.credentialsProvider(config::resolveCredentials);
    if (config.isGcs()) {
      builder.serviceConfiguration(s3 -> s3.chunkedEncodingEnabled(false));
    }
    return builder.build();
  }
}
