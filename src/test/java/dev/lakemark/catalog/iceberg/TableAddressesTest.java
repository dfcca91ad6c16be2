package dev.lakemark.catalog.iceberg;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lakemark.spi.ConfigSection;
import dev.lakemark.spi.storage.Location;
import dev.lakemark.spi.storage.LocationFactory;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TableAddressesTest {
  private static final ConfigSection STORAGE_KEYS =
      ConfigSection.parse("test", "azure_account_key: ZHVtbXk=");

  @ParameterizedTest
  @CsvSource({
    "/lake, file:/lake/t, /lake/t",
    "/lake, file:///lake/t/, /lake/t",
    "/lake, lake/t, ''",
    "/lake, s3://lake/t, ''",
    "s3://lake, s3a://other/t, s3://other/t",
    "s3://lake, gs://lake/t, ''",
    "s3://lake, /lake/t, ''",
    "abfss://c@a.dfs.core.windows.net, wasbs://c@a.blob.core.windows.net/t/, abfss://c@a.dfs.core.windows.net/t",
    "abfss://c@a.dfs.core.windows.net, az://c/t, abfss://c@a.dfs.core.windows.net/t",
    "abfss://c@a.dfs.core.windows.net, az://a.blob.core.windows.net/c/t, abfss://c@a.dfs.core.windows.net/t",
    "abfss://c@a.dfs.core.windows.net, abfss://c@other.dfs.core.windows.net/t, ''"
  })
  void addressIsParsedOnlyOnTheSameStorage(String sibling, String address, String expected) {
    Location storage =
        LocationFactory.getInstance()
            .parseUri(sibling, STORAGE_KEYS)
            .orElseGet(() -> Location.of(sibling));

    assertThat(TableAddresses.parse(address, storage).map(Location::getAddress).orElse(""))
        .isEqualTo(expected);
  }
}
