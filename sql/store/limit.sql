set threads = $threads;
set memory_limit = $memory;
