package dev.lakemark.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import dev.lakemark.io.Directories;
import dev.lakemark.testing.CliRunner;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.atomic.AtomicReference;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("slow")
class ExtensionsIT {
  private static final String RUN = "Tpch.*q06 -p sf=0.01 -p engine=mirrored.yml";

  @TempDir Path directory;

  @Test
  void installsExtensionFromMirrorOrWheel() throws IOException {
    AtomicReference<byte[]> served = new AtomicReference<>();
    HttpServer mirror =
        HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    mirror.createContext(
        "/",
        exchange -> {
          try (exchange) {
            byte[] file = served.get();
            exchange.sendResponseHeaders(file == null ? 404 : 200, file == null ? -1 : file.length);
            if (file != null) {
              exchange.getResponseBody().write(file);
            }
          }
        });
    mirror.start();
    try {

      CliRunner cli =
          new CliRunner(directory)
              .withOneCore()
              .withData("tpch")
              .withVariable("LAKEMARK_EXTENSIONS", "")
              .writeFile(
                  "mirrored.yml",
                  "type: duckdb\nsettings:\n  custom_extension_repository: http://127.0.0.1:%s\n  extension_directory: ${EXTENSIONS}\n"
                      .formatted(mirror.getAddress().getPort()));

      cli.withVariable("EXTENSIONS", "none").withVariable("PIP_NO_INDEX", "1");
      assertThat(cli.run(RUN).assertExitCode(2))
          .contains("INSTALL ducklake", "custom_extension_repository", "pip download");

      cli.withVariable("EXTENSIONS", "by-wheel").withVariable("PIP_NO_INDEX", "0");
      assertThat(cli.run(RUN).assertExitCode(0)).contains("from the wheel");
      assertThat(cli.run(RUN).assertExitCode(0)).doesNotContain("Installing");

      byte[] signed =
          Files.readAllBytes(Directories.listFilesRecursively(cli.resolvePath("by-wheel")).get(0));
      served.set(compressWithGzip(signed));
      assertThat(cli.withVariable("EXTENSIONS", "by-mirror").run(RUN).assertExitCode(0))
          .contains("Installing")
          .doesNotContain("wheel");

      signed[signed.length / 2] ^= 1;
      served.set(compressWithGzip(signed));
      cli.withVariable("EXTENSIONS", "tampered").withVariable("PIP_NO_INDEX", "1");
      CliRunner.ProcessResult tampered = cli.run(RUN);
      assertThat(tampered.exitCode()).isNotZero();
      assertThat(tampered.output()).contains("signature");
    } finally {
      mirror.stop(0);
    }
  }

  private static byte[] compressWithGzip(byte[] bytes) throws IOException {
    ByteArrayOutputStream compressed = new ByteArrayOutputStream();
    try (GZIPOutputStream out = new GZIPOutputStream(compressed)) {
      out.write(bytes);
    }
    return compressed.toByteArray();
  }
}
