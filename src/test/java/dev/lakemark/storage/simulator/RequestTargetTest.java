package dev.lakemark.storage.simulator;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lakemark.spi.storage.StoreRequest;
import dev.lakemark.spi.storage.StoreRequest.FileKind;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RequestTargetTest {
  @ParameterizedTest
  @CsvSource(
      textBlock =
          """
          GET,    /b/d%3D1/a+b, ,                           GET,    d=1/a+b
          GET,    /b/100%,      ,                           GET,    100%
          GET,    /b,           list-type=2&prefix=a%2Fb+c, LIST,   a/b c
          GET,    /b/,          ,                           LIST,   ''
          GET,    /b,           location,                   GET,    ''
          GET,    /b/k,         uploadId=1,                 LIST,   k
          HEAD,   /b,           ,                           HEAD,   ''
          PUT,    /b/k,         partNumber=1&uploadId=1,    PUT,    k
          POST,   /b/k,         uploads=,                   PUT,    k
          POST,   /b/,          delete,                     DELETE, ''
          DELETE, /b/k,         uploadId=1,                 DELETE, k
          """)
  void requestHasTheTypeThatS3Bills(
      String method,
      String path,
      String query,
      StoreRequest.Type expectedType,
      String expectedKey) {
    assertThat(RequestTarget.parse(method, path, query))
        .isEqualTo(new RequestTarget(expectedType, expectedKey));
  }

  @ParameterizedTest
  @CsvSource(
      textBlock =
          """
          a.parquet,                             DATA
          n/t/data/1-deletes.puffin,             DATA
          n/t/metadata/1-deletes.puffin,         DATA
          n/t/data/1.avro,                       DATA
          n/t/deletion_vector_1.bin,             DATA
          n/metadata/ducklake-1.parquet,         DATA
          n/metadata/data/1.avro,                DATA
          n/t/metadata/snap-1.avro,              METADATA
          n/t/metadata/1.metadata.json,          METADATA
          n/t/metadata/1.stats,                  METADATA
          n/t/metadata/partition-stats-1.parquet, METADATA
          n/t/_delta_log/1.checkpoint.parquet,   METADATA
          n/t/_delta_log/_last_checkpoint,       METADATA
          n/t/_SUCCESS,                          METADATA
          n/t/,                                  METADATA
          """)
  void keyDecidesTheFileKind(String key, FileKind expected) {
    assertThat(new RequestTarget(StoreRequest.Type.GET, key).getFileKind()).isEqualTo(expected);
    assertThat(new RequestTarget(StoreRequest.Type.LIST, key).getFileKind())
        .isEqualTo(FileKind.METADATA);
  }
}
