# Delta tables in a simulated S3 store, which starts and stops with the run.
type: delta
catalog_name: delta-s3sim
simulated_store:
  latency: s3-standard
