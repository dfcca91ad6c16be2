package dev.lakemark.verify.compare;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.github.luben.zstd.Zstd;
import java.util.List;
import java.util.Optional;

/**
 * Concatenated {@link AnswerFile}s in one Zstandard frame. The results of one query in several
 * table states share most rows, so each state adds few bytes.
 */
public final class AnswerArchive {
  public static final String EXTENSION = "answers.zst";

  /** Its window of 8 MiB is larger than any shipped result. */
  private static final int COMPRESSION_LEVEL = 19;

  private final String text;

  public AnswerArchive(byte[] compressed) {
    int byteCount = Math.toIntExact(Zstd.getFrameContentSize(compressed));
    text = new String(Zstd.decompress(compressed, byteCount), UTF_8);
  }

  public static byte[] compressFiles(List<AnswerFile> files) {
    String text = files.stream().map(AnswerFile::format).collect(joining());
    return Zstd.compress(text.getBytes(UTF_8), COMPRESSION_LEVEL);
  }

  /** Returns the unparsed answer file with {@code key}. */
  public Optional<String> findText(String key) {
    int start = text.indexOf(AnswerFile.formatHeader(key));
    if (start < 0) {
      return Optional.empty();
    }
    int checksumLine = text.indexOf("\n" + AnswerFile.CHECKSUM_PREFIX, start) + 1;
    return Optional.of(text.substring(start, text.indexOf('\n', checksumLine)));
  }
}
