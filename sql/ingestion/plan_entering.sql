select ord, doc from temp.plan where action in ('add', 'replace') order by ord;
