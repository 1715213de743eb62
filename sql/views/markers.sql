-- One row a word that hints at the grammar around it, in the corpus's language.
-- A determiner opens a noun phrase, a genitive or a link joins two, and a verbal leads to a verb.
create or replace view _collodb.markers as
with lists (language, determiner, genitive, link, verbal) as (
    values
    ('ar', '', '', 'في من على', 'قد لم لن سوف أن'),
    (
        'da', 'en et den de sin sit sine', 'af', 'for i på til og',
        'at jeg vi han hun kan skal vil er har'
    ),
    (
        'de', 'die das den dem ein eine einen einem einer eines seine ihre', 'der des von',
        'für in im am zur zum auf und', 'zu ich wir er sie es man nicht'
    ),
    (
        'en', 'a an the its their his her our your my this these those each any', 'of',
        'for in on and',
        'to i we you he she it they who which not can cannot could may might must shall should '
        || 'will would is are was were be been being has have had also'
    ),
    (
        'es', 'el la los las un una unos unas su sus este esta estos estas', 'de del',
        'a al en por para y', 'se no yo él ella me le es son fue ha han puede debe'
    ),
    ('fi', '', '', 'ja', 'ei hän he me minä olla voi'),
    (
        'fr',
        'le la les l un une ce cet cette ces son sa ses leur leurs notre nos votre vos chaque',
        'de du des d à', 'en au aux sur pour par et',
        'je j il elle on nous vous ils elles se s ne n pas qui y est sont été être a ont avait '
        || 'était sera soit peut doit peuvent doivent'
    ),
    ('hi', '', 'का की के', 'में और', 'नहीं'),
    (
        'it', 'il lo la i gli le l un uno una suo sua questo questa',
        'di d del dello della dei degli delle dell', 'a al alla all da in per e',
        'si non io ci mi è sono ha hanno può deve'
    ),
    ('ja', '', 'の', '', 'を'),
    ('nl', 'de het een deze hun onze', 'van der', 'voor in op en', 'te ik wij we hij zij ze niet'),
    (
        'no', 'en et ei den de sin sitt sine', 'av', 'for i på til og',
        'å jeg vi han hun kan skal vil er har'
    ),
    ('pl', '', '', 'w na do o z i', 'nie'),
    (
        'pt', 'o a os as um uma seu sua seus suas este esta', 'de do da dos das',
        'em no na ao à por para e', 'se não eu ele ela é são foi tem pode deve'
    ),
    ('ru', '', '', 'в на по о об для с и', 'не я мы он она они'),
    (
        'sv', 'en ett den de sin sitt sina', 'av', 'för i på till och',
        'att jag vi han hon kan ska vill är har'
    ),
    ('th', '', 'ของ แห่ง', 'และ', 'จะ ได้ ไม่'),
    ('tr', 'bir', '', 've', ''),
    ('zh', '', '的 之', '和 与 與', '不 已 将 將')
),

numerals (language, words) as (
    values
    ('de', 'zwei drei vier fünf sechs sieben acht neun zehn zwölf zwanzig hundert'),
    ('en', 'two three four five six seven eight nine ten twelve fifteen twenty thirty hundred'),
    ('es', 'dos tres cuatro cinco seis siete ocho nueve diez doce quince veinte treinta cien'),
    ('fr', 'deux trois quatre cinq six sept huit dix douze quinze vingt trente cent'),
    ('it', 'due tre quattro cinque sette otto nove dieci dodici quindici trenta cento')
),

every_role as (
    select
        language,
        unnest([determiner, genitive, link, verbal]) as words,
        unnest(['determiner', 'genitive', 'link', 'verbal']) as role
    from lists
    union all
    select language, words, 'numeral' from numerals
)

select unnest(string_split(words, ' ')) as word, role
from every_role
semi join _collodb.language using (language);
