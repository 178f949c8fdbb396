# Flink's settings for the test cluster.
jobmanager.rpc.address: localhost
jobmanager.rpc.port: 6123
jobmanager.bind-host: localhost
rest.address: localhost
rest.bind-address: localhost
taskmanager.host: localhost
taskmanager.bind-host: localhost

# A job of parallelism 2 runs on both task managers, and fits on one when the other dies.
taskmanager.numberOfTaskSlots: 2
taskmanager.load-balance.mode: SLOTS

# Without a strategy, Flink fails a batch job at the first lost task.
restart-strategy.type: fixed-delay
restart-strategy.fixed-delay.attempts: 10
restart-strategy.fixed-delay.delay: 5 s

# Beam's classes are on the class path, and would clash with the copies that come with each job.
classloader.resolve-order: parent-first

# Notice a dead task manager in seconds, but bear a slow one.
heartbeat.interval: 1 s
heartbeat.timeout: 2 min

# Flink's start scripts would work these out.
taskmanager.cpu.cores: 1
taskmanager.memory.framework.heap.size: 128m
taskmanager.memory.framework.off-heap.size: 128m
taskmanager.memory.task.heap.size: 512m
taskmanager.memory.task.off-heap.size: 128m
taskmanager.memory.managed.size: 256m
taskmanager.memory.network.min: 128m
taskmanager.memory.network.max: 128m
taskmanager.memory.jvm-metaspace.size: 256m
taskmanager.memory.jvm-overhead.min: 192m
taskmanager.memory.jvm-overhead.max: 192m
