-- Of a concept in over 500 documents, only one document in each `stride` is read.
create or replace macro _collodb.stride(docs) as if(docs > 500, 2 ** floor(log2(docs / 40)), 1)::ubigint;
