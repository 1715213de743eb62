qualify row_number() over (partition by doc_id order by weight desc, term) <= {limit}
