package dev.lakemark.storage.simulator;

import static dev.lakemark.storage.simulator.SimulatedStoreProcess.BUCKET;
import static dev.lakemark.storage.simulator.TestStore.createClientBuilder;
import static dev.lakemark.storage.simulator.TestStore.getString;
import static dev.lakemark.storage.simulator.TestStore.putString;
import static java.nio.file.StandardCopyOption.REPLACE_EXISTING;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;
import static org.assertj.core.api.Assertions.tuple;

import dev.lakemark.spi.storage.S3Config;
import dev.lakemark.spi.storage.StoreRequest;
import dev.lakemark.spi.storage.StoreRequest.FileKind;
import java.io.IOException;
import java.net.HttpURLConnection;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.apache.commons.lang3.StringUtils;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.core.ResponseBytes;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.model.CompletedPart;
import software.amazon.awssdk.services.s3.model.GetObjectResponse;
import software.amazon.awssdk.services.s3.model.ObjectIdentifier;
import software.amazon.awssdk.services.s3.model.S3Exception;
import software.amazon.awssdk.services.s3.model.S3Object;

/** The S3 API and the recording of one server without delays. */
class S3ServerTest {
  private static TestStore store;
  private static S3Client s3;

  @BeforeAll
  static void startServer(@TempDir Path directory) {
    store = new TestStore(directory, "latency: none");
    s3 = store.s3;
  }

  @AfterAll
  static void stopServer() {
    store.close();
  }

  @Test
  void everyHttpRequestIsRecordedOnce() {
    String key = "count/a.parquet";
    List<StoreRequest> requests =
        store.recordStep(() -> {
          putString(s3, key, "0123456789");
          assertThat(getString(s3, key)).isEqualTo("0123456789");
          assertThat(getRange(key, "2-4").asUtf8String()).isEqualTo("234");
          s3.headObject(head -> head.bucket(BUCKET).key(key));
          assertStatus(404, () -> getString(s3, "count/_delta_log/1.json"));
          s3.copyObject(copy ->
              copy.sourceBucket(BUCKET)
                  .sourceKey(key)
                  .destinationBucket(BUCKET)
                  .destinationKey("count/b"));
          assertThat(listKeys("count/")).containsExactly(key, "count/b");
          store.process.simulateCatalogCall("loadTable");
          s3.deleteObject(delete -> delete.bucket(BUCKET).key(key));
          ObjectIdentifier copy = ObjectIdentifier.builder().key("count/b").build();
          s3.deleteObjects(delete -> delete.bucket(BUCKET).delete(keys -> keys.objects(copy)));
        });

    assertThat(requests)
        .extracting("type", "key", "fileKind", "byteCount", "status")
        .containsExactly(
            tuple(StoreRequest.Type.PUT, key, FileKind.DATA, 10L, 200),
            tuple(StoreRequest.Type.GET, key, FileKind.DATA, 10L, 200),
            tuple(StoreRequest.Type.GET, key, FileKind.DATA, 3L, 206),
            tuple(StoreRequest.Type.HEAD, key, FileKind.DATA, 0L, 200),
            tuple(StoreRequest.Type.GET, "count/_delta_log/1.json", FileKind.METADATA, 0L, 404),
            tuple(StoreRequest.Type.PUT, "count/b", FileKind.METADATA, 0L, 200),
            tuple(StoreRequest.Type.LIST, "count/", FileKind.METADATA, 0L, 200),
            tuple(StoreRequest.Type.CATALOG, "loadTable", FileKind.METADATA, 0L, 200),
            tuple(StoreRequest.Type.DELETE, key, FileKind.DATA, 0L, 204),
            tuple(StoreRequest.Type.DELETE, "", FileKind.METADATA, 0L, 200));
    assertThat(listKeys("count/")).isEmpty();
    assertThat(store.process.drainRequests()).isEmpty();
  }

  @Test
  void onlyEngineRequestsAndCatalogWritesDuringAStepAreRecorded() {
    putString(s3, "keys/untimed", "a");
    store.process.simulateCatalogCall("untimed");
    try (S3Client admin = createClientBuilder(store.process.getAdminS3Config()).build();
        S3Client catalog = createClientBuilder(store.process.getCatalogS3Config()).build()) {
      List<StoreRequest> requests =
          store.recordStep(() -> {
            putString(admin, "keys/admin", "a");
            getString(catalog, "keys/admin");
            putString(catalog, "keys/catalog", "a");
            // An overlapping step ends, and this one stays active.
            store.runStep(() -> "");
            putString(s3, "keys/engine", "a");
          });

      assertThat(requests)
          .extracting("key", "sentByCatalog")
          .containsExactly(tuple("keys/catalog", true), tuple("keys/engine", false));
    }
  }

  @Test
  void multipartUploadIsReadInRanges() {
    byte[] content = new byte[6 << 20];
    new Random(1).nextBytes(content);
    String key = "multipart/d=1 +%/a.parquet";
    List<StoreRequest> requests =
        store.recordStep(() -> {
          String id = s3.createMultipartUpload(create -> create.bucket(BUCKET).key(key)).uploadId();
          List<CompletedPart> parts =
              List.of(
                  uploadPart(key, id, 1, Arrays.copyOf(content, 5 << 20)),
                  uploadPart(key, id, 2, Arrays.copyOfRange(content, 5 << 20, 6 << 20)));
          s3.completeMultipartUpload(complete ->
              complete
                  .bucket(BUCKET)
                  .key(key)
                  .uploadId(id)
                  .multipartUpload(all -> all.parts(parts)));
        });

    assertThat(requests)
        .allMatch(request -> request.type() == StoreRequest.Type.PUT && request.key().equals(key));
    assertThat(requests)
        .extracting(StoreRequest::byteCount)
        .containsExactly(0L, 5L << 20, 1L << 20, 0L);
    assertThat(getRange(key, "0-").asByteArray()).isEqualTo(content);
    assertThat(getRange(key, "7-999999").asByteArray())
        .isEqualTo(Arrays.copyOfRange(content, 7, 1_000_000));
    assertThat(getRange(key, "-8").response().contentRange())
        .isEqualTo("bytes 6291448-6291455/6291456");
    assertThat(getRange(key, "6291448-9999999").response().contentRange())
        .isEqualTo("bytes 6291448-6291455/6291456");
    assertStatus(416, () -> getRange(key, "6291456-"));
  }

  @Test
  void conditionsAreEvaluated() {
    String key = "conditions/a";
    ThrowingCallable putIfAbsent =
        () ->
            s3.putObject(put -> put.bucket(BUCKET).key(key).ifNoneMatch("*"), RequestBody.empty());
    String etag = putString(s3, key, "a");

    assertStatus(412, putIfAbsent);
    assertThat(s3.headObject(head -> head.bucket(BUCKET).key(key).ifMatch(etag)).eTag())
        .isEqualTo(etag);
    assertStatus(412, () -> s3.headObject(head -> head.bucket(BUCKET).key(key).ifMatch("\"0\"")));
    assertStatus(304, () -> s3.headObject(head -> head.bucket(BUCKET).key(key).ifNoneMatch(etag)));
  }

  @Test
  void userMetadataAndEmptyObjectsAreKept() {
    s3.putObject(
        put -> put.bucket(BUCKET).key("meta/a").metadata(Map.of("x", "y")), RequestBody.empty());
    putString(s3, "meta/empty", "");

    assertThat(s3.headObject(head -> head.bucket(BUCKET).key("meta/a")).metadata())
        .containsEntry("x", "y");
    assertThat(s3.headObject(head -> head.bucket(BUCKET).key("meta/empty")).contentLength())
        .isZero();
  }

  @Test
  void filesChangedInTheDirectoryAreServed() throws IOException {
    String firstEtag = putString(s3, "direct/a", "first");
    Path file = store.bucketDirectory.resolve("direct/a");
    Path savepoint = Files.createLink(store.bucketDirectory.resolveSibling("savepoint"), file);
    assertThat(getRange("direct/a", "0-").response().eTag()).isEqualTo(firstEtag);

    // This file has the same size and time, and no extended attributes.
    Path replacement = Files.writeString(savepoint.resolveSibling("replacement"), "other");
    Files.setLastModifiedTime(replacement, Files.getLastModifiedTime(file));
    Files.move(replacement, file, REPLACE_EXISTING);
    ResponseBytes<GetObjectResponse> replaced = getRange("direct/a", "0-");
    assertThat(replaced.asUtf8String()).isEqualTo("other");
    assertThat(replaced.response().eTag())
        .isNotEqualTo(firstEtag)
        .isEqualTo(
            s3.listObjects(list -> list.bucket(BUCKET).prefix("direct/"))
                .contents()
                .getFirst()
                .eTag());

    Files.delete(file);
    assertStatus(404, () -> getRange("direct/a", "0-"));
    Files.createLink(file, savepoint);
    assertThat(getRange("direct/a", "0-").asUtf8String()).isEqualTo("first");
  }

  @Test
  void emptyDirectoryIsNeitherAnObjectNorAPrefix() throws IOException {
    Files.createDirectories(store.bucketDirectory.resolve("tree/empty/nested"));
    putString(s3, "tree/full/a", "a");

    assertThat(listKeys("tree/")).containsExactly("tree/full/a");
    assertThat(
            s3.listObjectsV2(list -> list.bucket(BUCKET).prefix("tree/").delimiter("/"))
                .commonPrefixes())
        .extracting("prefix")
        .containsExactly("tree/full/");
    for (String key : List.of("tree/empty", "tree/empty/", "tree/full", "tree/full/a/")) {
      assertStatus(404, () -> s3.headObject(head -> head.bucket(BUCKET).key(key)));
    }
  }

  @Test
  void requestWithoutAValidSignatureIsDenied() throws IOException {
    Files.writeString(store.bucketDirectory.resolve("world-readable"), "a");
    S3Config config = store.process.getEngineS3Config();
    var url = config.endpoint().orElseThrow().resolve("/" + BUCKET + "/world-readable").toURL();
    assertThat(((HttpURLConnection) url.openConnection()).getResponseCode()).isEqualTo(403);

    assertThat(getRange("world-readable", "0-").asUtf8String()).isEqualTo("a");
    S3Config.AccessKeyPair keys = config.accessKeys().orElseThrow();
    for (AwsBasicCredentials credentials :
        List.of(
            AwsBasicCredentials.create(keys.id(), "wrong"),
            AwsBasicCredentials.create("wrong", keys.secret()))) {
      try (S3Client client =
          createClientBuilder(config).credentialsProvider(() -> credentials).build()) {
        assertStatus(
            403, () -> client.headObject(head -> head.bucket(BUCKET).key("world-readable")));
        assertStatus(403, () -> putString(client, "denied", "a"));
      }
    }
  }

  @Test
  void fileOutsideTheBucketIsNotServed() throws IOException {
    Path directory = Files.createDirectories(store.bucketDirectory.resolveSibling("other"));
    Path file = Files.writeString(directory.resolve("a"), "a");

    assertStatus(404, () -> s3.headObject(head -> head.bucket("other").key("a")));
    assertStatus(400, () -> getRange("../other/a", "0-"));
    assertStatus(400, () -> putString(s3, "../other/a", "b"));
    assertThatThrownBy(() -> getRange(file.toString(), "0-")).isInstanceOf(S3Exception.class);
    assertThat(file).hasContent("a");
  }

  @Test
  void downloadedVersionEqualsThatInThePom() throws IOException {
    String version = StringUtils.substringAfterLast(ServerJars.ARTIFACTS.getFirst(), ":");

    assertThat(Files.readString(Path.of("pom.xml")))
        .containsIgnoringWhitespaces("<artifactId>s3proxy</artifactId><version>" + version + "<");
  }

  private static CompletedPart uploadPart(String key, String uploadId, int number, byte[] content) {
    String etag =
        s3.uploadPart(
                part -> part.bucket(BUCKET).key(key).uploadId(uploadId).partNumber(number),
                RequestBody.fromBytes(content))
            .eTag();
    return CompletedPart.builder().partNumber(number).eTag(etag).build();
  }

  private static ResponseBytes<GetObjectResponse> getRange(String key, String range) {
    return s3.getObjectAsBytes(get -> get.bucket(BUCKET).key(key).range("bytes=" + range));
  }

  private static List<String> listKeys(String prefix) {
    return s3.listObjectsV2(list -> list.bucket(BUCKET).prefix(prefix)).contents().stream()
        .map(S3Object::key)
        .toList();
  }

  private static void assertStatus(int expected, ThrowingCallable request) {
    S3Exception failure = catchThrowableOfType(S3Exception.class, request);
    assertThat(failure.statusCode()).as(failure.getMessage()).isEqualTo(expected);
  }
}
