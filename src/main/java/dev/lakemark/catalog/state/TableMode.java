package dev.lakemark.catalog.state;

/** Where a benchmark's tables come from, and whether Lakemark may modify them. */
public sealed interface TableMode {
  String namespace();

  /**
   * Lakemark loads, refreshes and drops the tables.
   *
   * @param cached whether they are in the work directory, where they outlive every run
   */
  record Managed(String namespace, boolean cached) implements TableMode {}

  /** The tables exist already and are opened read-only, as with {@code --skip-datagen}. */
  record External(String namespace) implements TableMode {}

  /** Another process has loaded and refreshed the tables, which are opened read-only. */
  record Copy(String namespace) implements TableMode {}

  /** The user's tables are read where they are, so there is no dataset. */
  record Source() implements TableMode {
    @Override
    public String namespace() {
      return "source_tables";
    }
  }

  /** The dataset's own files are the tables, so nothing is loaded. */
  record InPlace() implements TableMode {
    @Override
    public String namespace() {
      return "source_files";
    }
  }
}
