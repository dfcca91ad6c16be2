package dev.lakemark.spi.source;

import dev.lakemark.spi.catalog.TableFiles;
import dev.lakemark.spi.catalog.TableFormat;
import dev.lakemark.spi.table.TableSchema;
import java.io.File;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * A user's table at one snapshot. Lakemark never writes to it.
 *
 * @param schema the name that the SQL uses, the columns that it sees, and the partitioning
 * @param files the snapshot's live files
 */
public record SourceTable(
    TableSchema schema, TableSnapshot snapshot, Set<TableFeature> features, TableFiles files) {
  public String getName() {
    return schema.name();
  }

  public TableFormat getFormat() {
    return snapshot.getFormat();
  }

  /**
   * Returns the addresses to which its credentials apply: its location, and the bucket of each file
   * on an object store that is not below it, with that file's URI scheme.
   */
  public List<String> listRootAddresses() {
    String location = snapshot.location().getAddress();
    Stream<String> buckets =
        Stream.concat(files.dataFiles().stream(), files.deleteFiles().stream())
            .filter(file -> !file.startsWith(location + "/") && file.matches("\\w+://[^/]+/.*"))
            .map(file -> file.replaceFirst("^(\\w+://[^/]+)/.*", "$1"));
    return Stream.concat(Stream.of(location), buckets).distinct().toList();
  }

  /** Returns the reason for an {@code engine} that does not read its format. */
  public String describeUnreadableFormat(String engine) {
    return "%s cannot read the %s table %s in place; name another catalog"
        .formatted(engine, getFormat().getDisplayName(), getName());
  }

  /** Returns why {@code engine} cannot read it, if its address has a match of {@code regex}. */
  public Optional<String> checkPath(String engine, String regex) {
    Matcher match =
        Pattern.compile(regex)
            .matcher(snapshot.location().getAddress().replace(File.separatorChar, '/'));
    return match.find()
        ? Optional.of(
            "%s cannot read the %s table %s, because its path contains \"%s\""
                .formatted(engine, getFormat().getDisplayName(), getName(), match.group()))
        : Optional.empty();
  }

  /** Returns the {@code storage_service} of its files. */
  public String getStorageService() {
    return snapshot.location().getStorageService().toString();
  }

  public boolean isPlainFiles() {
    return snapshot instanceof TableSnapshot.Files;
  }

  /** Returns a noun phrase such as "orders (Delta, snapshot 12)". */
  public String describe() {
    String version = snapshot.getVersion().isEmpty() ? "" : ", snapshot " + snapshot.getVersion();
    return "%s (%s%s)".formatted(getName(), getFormat().getDisplayName(), version);
  }

  /** Returns why an {@code engine} that implements only {@code supported} cannot read it. */
  public Optional<String> checkFeatures(String engine, Set<TableFeature> supported) {
    return features.stream()
        .sorted()
        .filter(feature -> !supported.contains(feature))
        .findFirst()
        .map(feature -> describeUnreadable(engine, feature.toString()));
  }

  /** Returns the reason for an {@code engine} that cannot read this table's {@code property}. */
  public String describeUnreadable(String engine, String property) {
    return "%s cannot read %s, which the %s table %s has"
        .formatted(engine, property, getFormat().getDisplayName(), getName());
  }

  /** Returns why no engine can query it where it is, or empty if some can. */
  public Optional<String> checkInPlace() {
    return snapshot instanceof TableSnapshot.Files plainFiles
        ? plainFiles
            .conversionReason()
            .map(reason ->
                "engines cannot read the table %s as it is, because %s; name another catalog than source, which gets a converted copy"
                    .formatted(getName(), reason))
        : Optional.empty();
  }
}
