package dev.lakemark.docs;

import dev.lakemark.dataset.Datasets;
import dev.lakemark.dataset.generate.GenerateOptions;
import dev.lakemark.io.Directories;
import dev.lakemark.spi.ProgressListener;
import dev.lakemark.spi.ScaleFactor;
import dev.lakemark.spi.suite.Suite;
import dev.lakemark.testing.CliRunner;
import dev.lakemark.testing.ExamplePlugins;
import dev.lakemark.testing.PlainDuckDb;
import dev.lakemark.testing.SampleDeltaTable;
import dev.lakemark.testing.SharedTestData;
import java.io.IOException;
import java.net.InetAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.commons.io.file.PathUtils;

/** The files and accounts that the examples in the documentation assume. */
final class DocExampleFixtures {
  private DocExampleFixtures() {}

  static void addFiles(CliRunner cli) throws IOException, SQLException {
    cli.withData("tpch")
        .withData("tpcds")
        .writeFile("config/benchmark.yml", "scale_factor: 0.01")
        .writeFile("base.yml", "type: duckdb")
        .writeFile("new.yml", "type: duckdb")
        .writeFile(
            "config/ducklake_local.yml",
            "type: ducklake\nmetadata_path: ducklake/tpch.ducklake\ndata_path: ducklake/files");
    PathUtils.copyDirectory(
        SharedTestData.getDataset("tpch").getDirectory(),
        Directories.create(cli.resolvePath("data/tpch")));
    PathUtils.copyDirectory(Path.of("results/example"), Directories.create(cli.resolvePath("old")));
    addShopSuite(cli);
    copySyntheticData(cli, "clickbench", Map.of("hits/part-00000.parquet", "hits/hits.parquet"));
    copySyntheticData(
        cli,
        "taxi",
        Map.of(
            "trips/part-00000.parquet", "taxi/yellow_tripdata_2024-01.parquet",
            "zones.csv", "taxi/taxi_zone_lookup.csv"));
  }

  /** Points every endpoint at the mock server, and restricts name resolution to this host. */
  static void addAccounts(CliRunner cli, String mockUrl) throws IOException {
    String warehouse = "warehouse_path: s3://my-bucket/lakes\n";
    cli.writeFile("hosts", "127.0.0.1 localhost " + InetAddress.getLocalHost().getHostName())
        .withJvmOptions("-Djdk.net.hosts.file=" + cli.resolvePath("hosts"))
        .writeFile("lake.yml", "type: local\n" + warehouse)
        .writeFile("my-lake.yml", "type: local\n" + warehouse)
        .writeFile("my-delta.yml", "type: delta\n" + warehouse)
        // Only an az:// URI can be redirected to a mock server.
        .writeFile("adls.yml", "type: delta\nwarehouse_path: az://lakes/delta")
        .writeFile("cluster.yml", CliRunner.readFile(Path.of("config/engines/spark-cluster.yml")))
        .writeFile(
            "config/catalogs/s3tables.yml",
            CliRunner.readFile(Path.of("config/catalogs/s3tables.yml")) + "\nuri: " + mockUrl)
        .writeFile("athena.jar", "")
        .withVariable("LAKEMARK_ATHENA_DRIVER", cli.resolvePath("athena.jar").toString())
        .withVariable("LAKEMARK_SPARK_MASTER", mockUrl.replace("http", "spark"))
        .withVariable("LAKEMARK_TRINO_URL", mockUrl.replace("http", "jdbc:trino"))
        .withVariable("AZURE_STORAGE_SERVICE_ENDPOINT", mockUrl + "/dummy")
        .withVariable("AWS_REGION", "eu-central-1")
        .withVariable("AWS_ACCOUNT_ID", "012345678901")
        .withVariable("AZURE_STORAGE_KEY", "ZHVtbXkta2V5");
    Stream.of("AWS_ENDPOINT_URL", "AWS_ENDPOINT_URL_S3", "GCS_ENDPOINT", "LAKEMARK_LIVY_URL")
        .forEach(name -> cli.withVariable(name, mockUrl));
    Stream.of(
            "AWS_ACCESS_KEY_ID",
            "AWS_SECRET_ACCESS_KEY",
            "GCS_ACCESS_KEY_ID",
            "GCS_SECRET_ACCESS_KEY",
            "AZURE_STORAGE_ACCOUNT",
            "LAKEMARK_TABLE_BUCKET")
        .forEach(name -> cli.withVariable(name, "dummy"));
  }

  /** Returns the path of mine.jar, which the documentation builds from its examples. */
  static String compileExamples(CliRunner cli) {
    return ExamplePlugins.buildJar(cli);
  }

  private static void addShopSuite(CliRunner cli) throws SQLException {
    List<String> blocks = new MarkdownPage(Path.of("docs/own-writes.md")).getCodeBlocks();
    cli.writeFile("shop.yml", blocks.get(0)).writeFile("dml/apply_changes.sql", blocks.get(1));
    new SampleDeltaTable(cli.resolvePath("lake/delta/orders")).appendRows(0, "eu");
    Path changes = Directories.create(cli.resolvePath("exports")).resolve("changes.parquet");
    try (PlainDuckDb duckDb = new PlainDuckDb()) {
      duckDb.run(
          "copy (select 1::bigint as id, 'eu' as region, 5::bigint as amount) to '"
              + changes
              + "'");
    }
  }

  /** Copies generated files to the names of the published files. */
  private static void copySyntheticData(CliRunner cli, String suite, Map<String, String> names)
      throws IOException {
    Path generatedDirectory = cli.resolvePath("synthetic/" + suite);
    Datasets.ensureDataset(
        generatedDirectory,
        Suite.findByName(suite),
        ScaleFactor.parse("0.001"),
        GenerateOptions.defaults(),
        ProgressListener.SILENT);
    for (Map.Entry<String, String> name : names.entrySet()) {
      Path copy = cli.resolvePath(name.getValue());
      PathUtils.createParentDirectories(copy);
      Files.copy(generatedDirectory.resolve(name.getKey()), copy);
    }
  }
}
