-- A query's expansion as it was at its first fetch: a Query, as JSON.
CREATE TABLE expansions (query VARCHAR NOT NULL, expansion VARCHAR NOT NULL);
