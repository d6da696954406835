-- Which units anywhere in the library cite which of the chosen ones. {unit} tells a document's unit.
-- A citation of any member held counts for the family, and one that names no kind fits every stage.
WITH members AS (
    SELECT stem, stage, office, hash({unit}) AS unit
    FROM patents
    WHERE hash({unit}) IN (SELECT hash({unit}) FROM chosen)
)
SELECT DISTINCT hash({unit}) AS citing, members.unit AS cited
FROM (SELECT family, number, unnest(cited) AS written FROM patents)
JOIN members ON stem = regexp_replace(written, '(\d)[A-Z]\d?$', '\1')
WHERE hash({unit}) <> members.unit
