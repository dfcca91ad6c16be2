package dev.lakemark.dataset.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.Iterators;
import com.google.gson.JsonIOException;
import dev.lakemark.spi.UsageException;
import dev.lakemark.spi.catalog.TableFormat;
import dev.lakemark.spi.storage.Location;
import java.io.BufferedReader;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.SequenceInputStream;
import java.io.UncheckedIOException;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Iterator;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.LongStream;
import java.util.zip.GZIPInputStream;
import org.apache.commons.io.input.BOMInputStream;
import org.apache.commons.io.input.CloseShieldInputStream;
import org.apache.commons.lang3.exception.ExceptionUtils;

/** A CSV or JSON file, which is read as a stream. */
public record TextFile(Location location, long bytes) {
  private static final int BUFFER_BYTES = 8 << 20;
  private static final Pattern NAME =
      Pattern.compile(
          "(?is).*\\.(?:(?<csv>csv|tsv)|json|jsonl|ndjson)(?:\\.(?<codec>gz|bz2|zst|xz|lz4|snappy|deflate|zip))?");

  interface ReadAction<T> {
    T apply(BufferedReader reader) throws IOException;
  }

  /** Returns the format that the extension of {@code path} names, if it is CSV or JSON. */
  public static Optional<TableFormat> findFormat(String path) {
    Matcher name = NAME.matcher(path);
    return name.matches()
        ? Optional.of(name.group("csv") == null ? TableFormat.JSON : TableFormat.CSV)
        : Optional.empty();
  }

  /** Applies {@code action} to the text, without a byte order mark. */
  <T> T read(ReadAction<T> action) {
    Matcher name = NAME.matcher(location.getAddress());
    String codec = name.matches() ? name.group("codec") : null;
    if (codec != null && !codec.equals("gz")) {
      throw createError("only gzip, with the extension .gz, is supported. Decompress the file");
    }
    try (InputStream stored = openStream();
        InputStream text =
            BOMInputStream.builder()
                .setInputStream(codec == null ? stored : new GZIPInputStream(stored, 1 << 16))
                .get()) {
      return action.apply(
          new BufferedReader(new InputStreamReader(text, UTF_8.newDecoder()), 1 << 16));
    } catch (IOException | UncheckedIOException | JsonIOException e) {
      throw ExceptionUtils.getRootCause(e) instanceof CharacterCodingException
          ? createEncodingError()
          : new UsageException(
              "Cannot read "
                  + location.getAddress()
                  + ": "
                  + ExceptionUtils.getRootCause(e).getMessage()
                  + ".",
              e);
    }
  }

  String describeLine(long line) {
    return "line " + line + " of " + location.getAddress();
  }

  UsageException createError(String problem) {
    return new UsageException("Cannot read " + location.getAddress() + ": " + problem + ".");
  }

  UsageException createEncodingError() {
    return createError("it is not UTF-8 text. Save it again as UTF-8");
  }

  private InputStream openStream() throws IOException {
    Path path = location.getLocalPath().orElse(null);
    if (path != null) {
      return Files.newInputStream(path);
    }
    Iterator<InputStream> ranges =
        LongStream.iterate(0, offset -> offset < bytes, offset -> offset + BUFFER_BYTES)
            .<InputStream>mapToObj(offset ->
                new ByteArrayInputStream(
                    location.readRange(offset, (int) Math.min(BUFFER_BYTES, bytes - offset))))
            .iterator();
    // Closing a SequenceInputStream would request the remaining ranges.
    return CloseShieldInputStream.wrap(new SequenceInputStream(Iterators.asEnumeration(ranges)));
  }
}
