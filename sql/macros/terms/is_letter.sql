-- Whether a word is one letter of an alphabet with capitals. A regex for that is slow to compile.
create or replace macro _collodb.is_letter(word) as length(word) = 1 and lower(word) != upper(word);
