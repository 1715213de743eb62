-- One row a grammatical link in a parsed sentence: the dependent is the `place`th of its words, and
-- the head `distance` further on. Both are lemmas, and `marker` is a preposition between them, or 0.
create table _collodb.links_runs (
    run integer not null,
    kind utinyint not null,
    doc bigint not null,
    sentence integer not null,
    place integer not null,
    distance integer not null,
    dependent integer not null,
    dependent_tag integer not null,
    head integer not null,
    head_tag integer not null,
    marker integer not null,
    freq integer not null
);
