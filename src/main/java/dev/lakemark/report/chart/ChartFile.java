package dev.lakemark.report.chart;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Throwables;
import de.erichseifert.vectorgraphics2d.VectorGraphics2D;
import de.erichseifert.vectorgraphics2d.svg.SVGProcessor;
import de.erichseifert.vectorgraphics2d.util.PageSize;
import dev.lakemark.io.AtomicFiles;
import dev.lakemark.io.OutputFiles;
import dev.lakemark.report.DisplayFormat;
import dev.lakemark.result.Run;
import dev.lakemark.spi.LakemarkException;
import dev.lakemark.spi.UsageException;
import java.awt.AWTError;
import java.awt.Graphics2D;
import java.awt.image.BufferedImage;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import javax.imageio.IIOImage;
import javax.imageio.ImageIO;
import javax.imageio.ImageTypeSpecifier;
import javax.imageio.ImageWriteParam;
import javax.imageio.ImageWriter;
import javax.imageio.metadata.IIOMetadata;
import javax.imageio.metadata.IIOMetadataNode;
import javax.imageio.stream.ImageOutputStream;
import javax.imageio.stream.MemoryCacheImageOutputStream;

/** The output file of a chart. Its extension selects PNG or SVG. */
public record ChartFile(Path path) {
  /** Selects deflate level 1. Higher levels gain little on flat colors. */
  private static final float FASTEST_COMPRESSION = 0.85f;

  /** Written into the metadata of every chart. */
  private static final String SIGNATURE = "Lakemark chart";

  public ChartFile {
    if (!hasExtension(path, ".png") && !hasExtension(path, ".svg")) {
      throw new UsageException("A chart's name must end in .png or .svg, but is " + path + ".");
    }
  }

  /** Returns a file with a default name such as {@code tpch-load-sf1.png}. */
  static ChartFile inDirectory(Path directory, Run run, String kind) {
    String name = (run.suite().isEmpty() ? "" : run.suite() + "-") + kind + "-sf" + run.scale();
    return new ChartFile(directory.resolve(name.replaceAll("[^\\w.-]", "_") + ".png"));
  }

  /** Must be called before a chart is laid out, because the layout needs font metrics. */
  static void requireGraphics() {
    System.setProperty("java.awt.headless", "true");
    // The text layout library is the same through JNI, which needs no generated classes.
    System.setProperty("sun.font.layout.ffm", "false");
    try {
      Chart.measureText("q01");
    } catch (LinkageError | InternalError | AWTError | RuntimeException e) {
      String cause = String.valueOf(Throwables.getRootCause(e).getMessage());
      throw new LakemarkException(
          "Cannot draw charts: Java finds no fonts or graphics libraries (%s). Install fontconfig and a font, such as fonts-dejavu-core."
              .formatted(DisplayFormat.sanitize(cause, 120)),
          e);
    }
  }

  /** Throws a usage exception if {@code path} exists and is not a Lakemark chart. */
  public void requireReplaceable() {
    OutputFiles.requireReplaceable(path, SIGNATURE, "a Lakemark chart");
  }

  public void write(Chart chart) {
    boolean svg = hasExtension(path, ".svg");
    AtomicFiles.write(path, temp -> Files.write(temp, svg ? renderSvg(chart) : renderPng(chart)));
  }

  static byte[] renderPng(Chart chart) throws IOException {
    BufferedImage image =
        new BufferedImage(chart.width(), chart.getHeight(), BufferedImage.TYPE_INT_RGB);
    Graphics2D g = image.createGraphics();
    chart.paint(g);
    g.dispose();
    ImageWriter writer = ImageIO.getImageWritersByFormatName("png").next();
    ImageWriteParam settings = writer.getDefaultWriteParam();
    settings.setCompressionMode(ImageWriteParam.MODE_EXPLICIT);
    settings.setCompressionQuality(FASTEST_COMPRESSION);
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (ImageOutputStream out = new MemoryCacheImageOutputStream(bytes)) {
      writer.setOutput(out);
      writer.write(null, new IIOImage(image, null, createMetadata(writer, image)), settings);
    } finally {
      writer.dispose();
    }
    return bytes.toByteArray();
  }

  private static IIOMetadata createMetadata(ImageWriter writer, BufferedImage image)
      throws IOException {
    IIOMetadata metadata = writer.getDefaultImageMetadata(new ImageTypeSpecifier(image), null);
    IIOMetadataNode entry = new IIOMetadataNode("tEXtEntry");
    entry.setAttribute("keyword", "Comment");
    entry.setAttribute("value", SIGNATURE);
    IIOMetadataNode root = new IIOMetadataNode(metadata.getNativeMetadataFormatName());
    root.appendChild(new IIOMetadataNode("tEXt")).appendChild(entry);
    metadata.mergeTree(root.getNodeName(), root);
    return metadata;
  }

  private static byte[] renderSvg(Chart chart) throws IOException {
    VectorGraphics2D g = new VectorGraphics2D();
    chart.paint(g);
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    new SVGProcessor()
        .getDocument(g.getCommands(), new PageSize(chart.width(), chart.getHeight()))
        .writeTo(bytes);
    // The library omits a font size of 12, and browsers default to 16. It also names only this
    // machine's font, so a viewer without that font would fall back to a serif one.
    return bytes
        .toString(UTF_8)
        .replace("<svg ", "<svg aria-label=\"" + SIGNATURE + "\" font-size=\"12px\" ")
        .replace("&quot;;font-size", "&quot;,sans-serif;font-size")
        .getBytes(UTF_8);
  }

  private static boolean hasExtension(Path path, String extension) {
    return path.toString().toLowerCase(Locale.ROOT).endsWith(extension);
  }
}
