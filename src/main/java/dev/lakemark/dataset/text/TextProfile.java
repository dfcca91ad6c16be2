package dev.lakemark.dataset.text;

import dev.lakemark.io.Directories;
import dev.lakemark.io.Fingerprints;
import dev.lakemark.io.Json;
import dev.lakemark.spi.catalog.TableFormat;
import dev.lakemark.spi.source.TextLayout;
import dev.lakemark.spi.storage.Location;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** What a pass over all rows found out about a table's CSV or JSON files. It is cached as JSON. */
public final class TextProfile {
  /** Increment when the same files get another profile. */
  private static final int VERSION = 1;

  private static final String CACHE_DIRECTORY = "column-types";

  private final boolean isCsv;
  private final TextLayout layout;
  private final Map<String, Notation> notations;
  private final @Nullable String conversionReason;

  TextProfile(
      boolean isCsv,
      TextLayout layout,
      Map<String, Notation> notations,
      @Nullable String conversionReason) {
    this.isCsv = isCsv;
    this.layout = layout;
    this.notations = notations;
    this.conversionReason = conversionReason;
  }

  /**
   * Reads the files, unless their profile is cached in {@code workDirectory}. It is cached only if
   * that exists, so that a dry run does not create it.
   *
   * @param files of one format, with paths relative to {@code root}
   * @param ignoredColumns in lower case; their values are not examined, and their type is text
   */
  public static TextProfile load(
      String table,
      Location root,
      List<Location.Entry> files,
      Set<String> ignoredColumns,
      Path workDirectory) {
    Path cached =
        workDirectory
            .resolve(CACHE_DIRECTORY)
            .resolve(
                Fingerprints.of(
                    VERSION, table, root.getAddress(), files, new TreeSet<>(ignoredColumns)));
    if (Files.isRegularFile(cached)) {
      return Json.read(cached, TextProfile.class);
    }
    TableFormat format = TextFile.findFormat(files.getFirst().path()).orElseThrow();
    List<TextFile> textFiles =
        files.stream().map(file -> new TextFile(root.resolve(file.path()), file.bytes())).toList();
    TextProfile profile = new TextProfiler(table, ignoredColumns).computeProfile(format, textFiles);
    if (Files.isWritable(workDirectory)) {
      Json.write(cached, profile);
    }
    return profile;
  }

  public static List<Path> listCachedFiles(Path workDirectory) {
    return Directories.listChildren(workDirectory.resolve(CACHE_DIRECTORY)).stream()
        .filter(file -> file.getFileName().toString().matches("\\p{XDigit}{32}"))
        .toList();
  }

  public TableFormat getFormat() {
    return isCsv ? TableFormat.CSV : TableFormat.JSON;
  }

  /** Describes the files, or their converted copies if there is a {@link #findConversionReason}. */
  public TextLayout getLayout() {
    return conversionReason == null ? layout : new TextLayout(layout.columns(), ',', isCsv);
  }

  /** Returns why engines cannot read the files as they are, as a clause. */
  public Optional<String> findConversionReason() {
    return Optional.ofNullable(conversionReason);
  }

  /** Writes the rows of {@code file} to {@code target}, in the layout of {@link #getLayout}. */
  public void convertFile(TextFile file, Path target) {
    try (Writer writer = Files.newBufferedWriter(target)) {
      TextConverter converter = new TextConverter(file, layout.columns(), writer);
      if (isCsv) {
        converter.convertCsv(notations);
      } else {
        converter.convertJson();
      }
    } catch (IOException e) {
      throw new UncheckedIOException("Cannot write " + target, e);
    }
  }
}
