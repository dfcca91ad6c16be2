package dev.lakemark.verify;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.mapping;
import static java.util.stream.Collectors.toList;

import com.google.common.base.Suppliers;
import dev.lakemark.dataset.DatasetSource;
import dev.lakemark.dataset.RefreshSequence;
import dev.lakemark.io.AtomicFiles;
import dev.lakemark.io.Directories;
import dev.lakemark.io.Fingerprints;
import dev.lakemark.spi.ScaleFactor;
import dev.lakemark.spi.config.ResourceLoader;
import dev.lakemark.verify.compare.AnswerArchive;
import dev.lakemark.verify.compare.AnswerFile;
import dev.lakemark.verify.compare.ExpectedResult;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.apache.commons.lang3.StringUtils;

/**
 * The answers of one dataset in the jar. Those on the loaded tables are text files that two engines
 * have confirmed. Those of query streams and refreshed tables are archives, which only the default
 * reference engine has computed.
 */
public final class ShippedAnswers {
  private final DatasetSource source;
  private final ScaleFactor scale;
  private final RefreshSequence refreshSequence;
  private final String suiteDirectory;
  private final Supplier<Boolean> hasWhitespaceEdits = Suppliers.memoize(this::findWhitespaceEdits);
  private final Map<String, Optional<AnswerArchive>> archivesByPath = new HashMap<>();

  ShippedAnswers(DatasetSource source, ScaleFactor scale, RefreshSequence refreshSequence) {
    this.source = source;
    this.scale = scale;
    this.refreshSequence = refreshSequence;
    suiteDirectory = "queries/" + source.getSuite().getName();
  }

  /** Writes the text file of {@code query} below the working directory. */
  public void writeFile(VerificationQuery query, ExpectedResult result) {
    AtomicFiles.writeString(
        Path.of(getFilePath(query)), new AnswerFile(computeKey(query), result).format());
  }

  /** Replaces the archive of each query name in {@code results}, below the working directory. */
  public void writeArchives(Map<VerificationQuery, ExpectedResult> results) {
    results.entrySet().stream()
        .collect(
            groupingBy(
                entry -> getArchivePath(entry.getKey()),
                mapping(
                    entry -> new AnswerFile(computeKey(entry.getKey()), entry.getValue()),
                    toList())))
        .forEach((path, files) ->
            AtomicFiles.write(
                Path.of(path), file -> Files.write(file, AnswerArchive.compressFiles(files))));
  }

  /** Returns the unparsed text file of {@code query}. */
  Optional<String> readFile(VerificationQuery query) {
    return query.refreshCount() > 0 || !isApplicable()
        ? Optional.empty()
        : ResourceLoader.readBundled(getFilePath(query))
            .filter(text -> text.contains(computeKey(query)));
  }

  /** Returns the unparsed answer file of {@code query} in an archive. */
  Optional<String> readArchived(VerificationQuery query) {
    return !query.laggingTables().isEmpty() || !isApplicable()
        ? Optional.empty()
        : archivesByPath
            .computeIfAbsent(
                getArchivePath(query),
                path -> ResourceLoader.readBundledBytes(path).map(AnswerArchive::new))
            .flatMap(archive -> archive.findText(computeKey(query)));
  }

  private boolean isApplicable() {
    return !source.isUserProvided() && !hasWhitespaceEdits.get();
  }

  private String getFilePath(VerificationQuery query) {
    return "%s/answers/sf%s/%s.%s"
        .formatted(suiteDirectory, scale, query.name(), AnswerFile.EXTENSION);
  }

  private String getArchivePath(VerificationQuery query) {
    return "%s/answers/refreshed/sf%s/%s.%s"
        .formatted(suiteDirectory, scale, query.name(), AnswerArchive.EXTENSION);
  }

  /**
   * Returns the key that binds an answer to its data, refresh sets, refresh functions and SQL. It
   * ignores whitespace.
   */
  private String computeKey(VerificationQuery query) {
    String key = Fingerprints.of(source.getFingerprint(), StringUtils.normalizeSpace(query.sql()));
    return query.refreshCount() == 0
        ? key
        : Fingerprints.of(key, refreshSequence.getFingerprint(query.refreshCount()));
  }

  /**
   * Whether a local SQL file differs from the jar's only in whitespace. The shipped keys miss such
   * an edit, which changes the result if it is inside a literal or ends a line comment.
   */
  private boolean findWhitespaceEdits() {
    return Directories.listChildren(Path.of(suiteDirectory)).stream()
        .filter(file -> file.toString().endsWith(".sql") && Files.isRegularFile(file))
        .anyMatch(file ->
            ResourceLoader.readBundled(suiteDirectory + "/" + file.getFileName())
                .filter(bundled -> differsOnlyInWhitespace(bundled, ResourceLoader.readFile(file)))
                .isPresent());
  }

  private static boolean differsOnlyInWhitespace(String bundled, String local) {
    return !bundled.strip().lines().toList().equals(local.strip().lines().toList())
        && normalizeText(bundled).equals(normalizeText(local));
  }

  /** A closing semicolon is not part of a statement. */
  private static String normalizeText(String sql) {
    return StringUtils.normalizeSpace(StringUtils.stripEnd(sql.strip(), ";"));
  }
}
