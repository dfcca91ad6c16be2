# Iceberg in a simulated S3 store, which starts and stops with the run.
type: local
catalog_name: iceberg-s3sim
simulated_store:
  latency: s3-standard
