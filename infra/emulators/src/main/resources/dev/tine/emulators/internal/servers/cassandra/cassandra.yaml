# One small node on the loopback interface. Its folders are under the one that it runs in.
cluster_name: tine
num_tokens: 1
initial_token: "0"
partitioner: org.apache.cassandra.dht.Murmur3Partitioner
endpoint_snitch: SimpleSnitch
listen_address: 127.0.0.1
rpc_address: 127.0.0.1
native_transport_port: %1$d
storage_port: %2$d
seed_provider:
  - class_name: org.apache.cassandra.locator.SimpleSeedProvider
    parameters:
      - seeds: "127.0.0.1:%2$d"

# With the default, "periodic", a node that is killed loses writes that it has acknowledged.
commitlog_sync: batch
# With this variant, serial reads do not disturb each other and mostly write nothing.
paxos_variant: v2

auto_snapshot: false
commitlog_segment_size: 8MiB
commitlog_total_space: 128MiB
concurrent_compactors: 1
concurrent_reads: 8
concurrent_writes: 16
counter_cache_size: 0MiB
key_cache_size: 8MiB
memtable_heap_space: 96MiB
native_transport_max_threads: 32
