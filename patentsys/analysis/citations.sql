-- The citations, from anywhere in the library, of any member held of a chosen unit. {unit} tells a document's unit,
-- which goes by its first chosen document. There is a doubt where the citation names another kind than the member's.
CREATE TEMP TABLE units AS SELECT hash({unit}) AS unit, min(id) AS first FROM chosen GROUP BY ALL;

CREATE TEMP TABLE cites AS
WITH members AS (
    SELECT md5_number_lower(stem) AS stem, number[length(stem) + 1:] AS kind, first,
        number[:2] AS office, length(stem) - 2 AS digits
    FROM patents JOIN units ON unit = hash({unit})
)
SELECT id, first AS cited,
    CASE WHEN cited_hashes.kind <> members.kind AND cited_hashes.kind <> '' AND members.kind <> ''
         THEN concat_ws(' ', office, digits, cited_hashes.kind, members.kind) END AS doubt
FROM cited_hashes JOIN members USING (stem);

SELECT DISTINCT doubt FROM cites WHERE doubt IS NOT NULL
