"""The Avro codec's workloads and contenders."""
