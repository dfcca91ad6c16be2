# Plain Parquet files in a simulated S3 store, which starts and stops with the run.
type: parquet
catalog_name: parquet-s3sim
simulated_store:
  latency: s3-standard
