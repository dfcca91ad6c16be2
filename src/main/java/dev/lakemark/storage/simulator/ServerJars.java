package dev.lakemark.storage.simulator;

import dev.lakemark.io.MavenRepositories;
import dev.lakemark.spi.LakemarkException;
import dev.lakemark.spi.ProgressListener;
import dev.lakemark.spi.UsageException;
import java.nio.file.Path;
import java.util.List;
import org.apache.commons.lang3.exception.ExceptionUtils;

/** The jars that S3Proxy's file system back end needs in addition to Lakemark's class path. */
public final class ServerJars {
  /** S3Proxy's version must equal that in pom.xml. The others are those of S3Proxy's own POM. */
  static final List<String> ARTIFACTS =
      List.of(
          "org.gaul:s3proxy:4.4.0",
          "jakarta.servlet:jakarta.servlet-api:6.0.0",
          "tools.jackson.core:jackson-core:3.3.1",
          "tools.jackson.core:jackson-databind:3.3.1",
          "tools.jackson.dataformat:jackson-dataformat-xml:3.3.1",
          "com.fasterxml.jackson.core:jackson-annotations:2.22",
          "com.fasterxml.woodstox:woodstox-core:7.2.0",
          "org.codehaus.woodstox:stax2-api:4.3.0");

  private ServerJars() {}

  /** Returns the jars in the local Maven repository, downloading those that it lacks. */
  public static List<Path> resolve(ProgressListener progress) {
    try {
      return MavenRepositories.resolveJars(ARTIFACTS, progress);
    } catch (UsageException e) {
      throw new LakemarkException(
          ("Cannot download S3Proxy (9 MB), which the simulated store needs on first use: %s."
                  + " Check the network and ~/.m2/settings.xml.")
              .formatted(ExceptionUtils.getRootCause(e).getMessage()),
          e);
    }
  }
}
