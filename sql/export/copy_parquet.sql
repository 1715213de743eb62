copy (from main.{relation}) to {path} (format parquet, compression zstd);
