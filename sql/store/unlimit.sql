reset threads;
reset memory_limit;
