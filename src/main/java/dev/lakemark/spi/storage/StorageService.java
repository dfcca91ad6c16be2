package dev.lakemark.spi.storage;

import java.util.Locale;

/** The storage services, named as in the {@code storage_service} column. */
public enum StorageService {
  LOCAL,
  S3,
  S3_SIMULATED,
  GCS,
  AZURE;

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }
}
