select * exclude (text)
from _collodb.sentences
where doc between $low and $high and doc in (select doc from "some");
