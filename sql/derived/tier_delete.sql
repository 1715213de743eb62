delete from _collodb.base where {slice};
delete from _collodb.recent where {slice};
delete from _collodb.pending where {slice};
