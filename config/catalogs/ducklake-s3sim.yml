# DuckLake in a simulated S3 store, which starts and stops with the run.
type: ducklake
catalog_name: ducklake-s3sim
simulated_store:
  latency: s3-standard
