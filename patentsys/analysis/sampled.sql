-- How many of the documents $ids are held only because a capped fetch picked them, and the fetch that picked most.
WITH picked AS (
    SELECT patent_id, min(query || ' ' || source) FILTER (list_contains($samples, query || ' ' || source)) AS fetch
    FROM hits
    WHERE $ids IS NULL OR patent_id IN (SELECT unnest($ids::INTEGER[]))
    GROUP BY patent_id
    HAVING NOT bool_or(list_contains($whole::VARCHAR[], query || ' ' || source))
)
SELECT count(*), mode(picked.fetch ORDER BY picked.fetch), (SELECT count(*) FROM patents)
FROM picked JOIN patents ON id = patent_id
WHERE picked.fetch IS NOT NULL AND list_has_all($sources, sources)  -- and so by no imported file
