package dev.lakemark.io;

import dev.lakemark.spi.ProgressListener;
import dev.lakemark.spi.UsageException;
import dev.lakemark.spi.config.DataSizes;
import eu.maveniverse.maven.mima.context.Context;
import eu.maveniverse.maven.mima.context.ContextOverrides;
import eu.maveniverse.maven.mima.runtime.standalonestatic.StandaloneStaticRuntime;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.eclipse.aether.artifact.DefaultArtifact;
import org.eclipse.aether.collection.CollectRequest;
import org.eclipse.aether.graph.Dependency;
import org.eclipse.aether.graph.Exclusion;
import org.eclipse.aether.resolution.DependencyRequest;
import org.eclipse.aether.resolution.DependencyResolutionException;
import org.eclipse.aether.transfer.AbstractTransferListener;
import org.eclipse.aether.transfer.TransferEvent;
import org.eclipse.aether.transfer.TransferListener;
import org.eclipse.aether.transfer.TransferResource;
import org.eclipse.aether.util.artifact.JavaScopes;
import org.eclipse.aether.util.filter.DependencyFilterUtils;

/** Resolves artifacts with Maven Resolver and the user's Maven settings. */
public final class MavenRepositories {
  private MavenRepositories() {}

  /**
   * Returns the artifacts and their runtime dependencies as files in the local repository.
   *
   * @param excluded dependencies to omit, as {@code group:artifact} or {@code group:*}
   */
  public static List<Path> resolveArtifacts(
      List<String> coordinates, List<String> excluded, ProgressListener progress) {
    List<Exclusion> exclusions =
        excluded.stream()
            .map(name -> name.split(":", 2))
            .map(name -> new Exclusion(name[0], name[1], "*", "*"))
            .toList();
    ContextOverrides overrides =
        ContextOverrides.create()
            .withUserSettings(true)
            .checksumPolicy(ContextOverrides.ChecksumPolicy.FAIL)
            // Otherwise a failure is cached for a day.
            .snapshotUpdatePolicy(ContextOverrides.SnapshotUpdatePolicy.ALWAYS)
            .transferListener(createListener(progress))
            .build();
    try (Context maven = new StandaloneStaticRuntime().create(overrides)) {
      List<Dependency> roots =
          coordinates.stream()
              .map(DefaultArtifact::new)
              .map(artifact -> new Dependency(artifact, JavaScopes.RUNTIME, false, exclusions))
              .toList();
      CollectRequest graph = new CollectRequest(roots, List.of(), maven.remoteRepositories());
      DependencyRequest request =
          new DependencyRequest(graph, DependencyFilterUtils.classpathFilter(JavaScopes.RUNTIME));
      return maven
          .repositorySystem()
          .resolveDependencies(maven.repositorySystemSession(), request)
          .getArtifactResults()
          .stream()
          .map(result -> result.getArtifact().getFile().toPath())
          .toList();
    } catch (DependencyResolutionException | RuntimeException e) {
      throw new UsageException(
          "Cannot get %s: %s. Check the coordinates and ~/.m2/settings.xml, or give a jar's path."
              .formatted(
                  String.join(" and ", coordinates), ExceptionUtils.getRootCause(e).getMessage()),
          e);
    }
  }

  /**
   * Returns the artifacts without their dependencies. If the default local repository has them all,
   * this does not start the resolver, which takes a second.
   */
  public static List<Path> resolveJars(List<String> coordinates, ProgressListener progress) {
    Path repository = Path.of(System.getProperty("user.home"), ".m2", "repository");
    List<Path> jars =
        coordinates.stream()
            .map(name -> name.split(":", 3))
            .map(name ->
                Path.of(
                    name[0].replace('.', '/'), name[1], name[2], name[1] + "-" + name[2] + ".jar"))
            .map(repository::resolve)
            .toList();
    return jars.stream().allMatch(Files::isRegularFile)
        ? jars
        : resolveArtifacts(coordinates, List.of("*:*"), progress);
  }

  private static TransferListener createListener(ProgressListener progress) {
    return new AbstractTransferListener() {

      @Override
      public void transferStarted(TransferEvent event) {
        TransferResource resource = event.getResource();
        if (resource.getResourceName().endsWith(".jar")) {
          long bytes = resource.getContentLength();
          String size = bytes < 0 ? "" : " (" + DataSizes.format(bytes) + ")";
          progress.printMessage(
              "Downloading %s%s from the Maven repository \"%s\"."
                  .formatted(resource.getFile().getName(), size, resource.getRepositoryId()));
        }
      }
    };
  }
}
