package dev.lakemark.dataset.text;

import com.google.gson.Gson;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.Strictness;
import com.google.gson.TypeAdapter;
import com.google.gson.stream.JsonReader;
import com.google.gson.stream.JsonToken;
import com.google.gson.stream.MalformedJsonException;
import java.io.BufferedReader;
import java.io.EOFException;
import java.io.IOException;
import java.io.Reader;
import java.io.StringReader;
import java.util.function.Consumer;

/** Reads the objects of a file with one on each line, or of a file that is one array. */
final class JsonRecordReader {
  /** Keeps the text of each number. */
  private static final TypeAdapter<JsonElement> PARSER = new Gson().getAdapter(JsonElement.class);

  private final TextFile file;
  private boolean isArray;
  private long recordNumber;

  JsonRecordReader(TextFile file) {
    this.file = file;
  }

  void readRecords(Consumer<JsonObject> consumer) {
    Consumer<JsonElement> checkedConsumer =
        value -> {
          if (!value.isJsonObject()) {
            throw file.createError(describeRecord() + " is not a JSON object");
          }
          consumer.accept(value.getAsJsonObject());
        };
    file.read(reader -> {
      reader.mark(1 << 16);
      int first = reader.read();
      for (int count = 1; Character.isWhitespace(first) && count < 1 << 16; count++) {
        first = reader.read();
      }
      reader.reset();
      isArray = first == '[';
      try {
        if (isArray) {
          readArray(createParser(reader), checkedConsumer);
        } else {
          readLines(reader, checkedConsumer);
        }
      } catch (MalformedJsonException | EOFException _) {
        throw file.createError(
            describeRecord()
                + " is not valid JSON. The file must have one object on each line, or be one array of objects");
      }
      return recordNumber;
    });
  }

  private void readArray(JsonReader parser, Consumer<JsonElement> consumer) throws IOException {
    parser.beginArray();
    for (recordNumber = 1; parser.hasNext(); recordNumber++) {
      consumer.accept(PARSER.read(parser));
    }
    parser.endArray();
    requireEnd(parser);
  }

  private void readLines(BufferedReader reader, Consumer<JsonElement> consumer) throws IOException {
    for (String line = reader.readLine(); line != null; line = reader.readLine()) {
      recordNumber++;
      if (!line.isBlank()) {
        JsonReader parser = createParser(new StringReader(line));
        JsonElement value = PARSER.read(parser);
        requireEnd(parser);
        consumer.accept(value);
      }
    }
  }

  private static JsonReader createParser(Reader text) {
    JsonReader parser = new JsonReader(text);
    parser.setStrictness(Strictness.STRICT);
    return parser;
  }

  private static void requireEnd(JsonReader parser) throws IOException {
    if (parser.peek() != JsonToken.END_DOCUMENT) {
      throw new MalformedJsonException("Expected the end of the text.");
    }
  }

  boolean isArray() {
    return isArray;
  }

  /** Describes the position of the record that is being passed. */
  String describePosition() {
    return describeRecord() + " of " + file.location().getAddress();
  }

  private String describeRecord() {
    return (isArray ? "element " : "line ") + recordNumber;
  }
}
