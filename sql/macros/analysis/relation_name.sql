-- What a kind of link is called. The kinds are those of collodb.derived.grammar.
create or replace macro _collodb.relation_name(kind, preposition) as
    case
        when kind = 11 then regexp_replace(preposition, '''.*', '''') || ' ...'
        when kind = -11 then '... ' || regexp_replace(preposition, '''.*', '''')
        when kind = -3 then 'modifies'
        else [
            'object', 'subject', 'modifier', 'particle', 'predicate', 'possessor',
            'indirect object', 'infinitive', 'preposition', 'and/or'
        ][abs(kind)] || if(kind < 0, ' of', '')
    end;
