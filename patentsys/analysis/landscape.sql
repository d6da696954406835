-- For each chosen document: its family, and the year of its unit. {day} dates a document, and {own} is its own date.
-- A family is dated by all the members held, whether or not they match.
WITH families AS (
    SELECT family, min({day}) AS day, min({own}) AS own
    FROM patents
    WHERE $by_family AND family IN (SELECT family FROM chosen)
    GROUP BY family
)
SELECT
    id,
    hash(coalesce(chosen.family, number))::UBIGINT AS family,
    chosen.family IS NULL AS unlinked,
    coalesce(year(coalesce(families.day, {day})), 0) AS year,
    coalesce(families.day, {day}) IS DISTINCT FROM coalesce(families.own, {own}) AS fell_back
FROM chosen LEFT JOIN families USING (family)
ORDER BY id
