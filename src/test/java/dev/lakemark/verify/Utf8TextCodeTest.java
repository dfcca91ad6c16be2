package dev.lakemark.verify;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.HexFormat;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class Utf8TextCodeTest {
  private static final int[] CODE_POINTS = {
    'e', 'd', 'Z', '-', '_', 0, 0xe9, 0x44f, 0x20ac, 0x1f600
  };

  private final Random random = new Random(1);

  @Test
  void equalsTheCodeOfTheDecodedText() {
    for (int trial = 0; trial < 20_000; trial++) {
      int[] codePoints =
          random
              .ints(random.nextInt(30), 0, 1 + random.nextInt(CODE_POINTS.length))
              .map(index -> CODE_POINTS[index])
              .toArray();
      assertCodeOfDecodedText(new String(codePoints, 0, codePoints.length).getBytes(UTF_8));
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"80", "61a961", "61616161616161c3", "61616161616161e282", "c3a9a9", "f09f61"})
  void incompleteSequencesCountAsReplacementCharacters(String hex) {
    assertCodeOfDecodedText(HexFormat.of().parseHex(hex));
  }

  /** Surrounds {@code value} with random bytes, as its page does. */
  private void assertCodeOfDecodedText(byte[] value) {
    int offset = 3;
    byte[] page = new byte[offset + value.length + Long.BYTES];
    random.nextBytes(page);
    System.arraycopy(value, 0, page, offset, value.length);

    assertThat(Utf8TextCode.compute(page, offset, value.length))
        .as(() -> Arrays.toString(value))
        .isEqualTo(ChecksumAccumulator.computeTextCode(new String(value, UTF_8)));
  }
}
