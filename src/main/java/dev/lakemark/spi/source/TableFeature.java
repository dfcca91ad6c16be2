package dev.lakemark.spi.source;

import java.util.Locale;

/** Something that a snapshot uses, and that a reader must implement to return the right rows. */
public enum TableFeature {
  /** Of Delta, or of Iceberg v3. */
  DELETION_VECTORS,
  POSITION_DELETES,
  EQUALITY_DELETES,
  /** Delta finds columns in data files by physical names or ids, or its protocol allows that. */
  COLUMN_MAPPING,
  /** The physical name of a Delta partition column differs from its logical name. */
  MAPPED_PARTITION_COLUMNS,
  /** Iceberg data files may lack field ids, as those that were added without a rewrite do. */
  NAME_MAPPING,
  /** Live data files were written with another schema than the snapshot's. */
  SCHEMA_EVOLUTION,
  /** Live data files have several partition specs. */
  PARTITION_EVOLUTION,
  TYPE_WIDENING,
  DEFAULT_VALUES,
  V2_CHECKPOINTS,
  /** A Delta reader feature that requires nothing of a reader, except that it knows the name. */
  VACUUM_PROTOCOL_CHECK,
  /** Data files lie outside the table's directory, as in a shallow clone. */
  ABSOLUTE_PATHS,
  /** DuckLake keeps rows in its catalog database. */
  INLINED_DATA,
  NESTED_COLUMNS;

  /** Returns the name for messages, such as "deletion vectors". */
  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT).replace('_', ' ');
  }
}
