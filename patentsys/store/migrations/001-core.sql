-- No table has a primary key: with one, replacing rows is nine times slower. Times are UTC.

CREATE TABLE library (
    identity VARCHAR NOT NULL,  -- tells an index that belongs to another library, or to this one before a restore
    format INTEGER NOT NULL,
    last_id INTEGER NOT NULL,
    last_seq BIGINT NOT NULL    -- rises with each change to a document, so that derived data can catch up
);
INSERT INTO library VALUES (uuid(), 0, 0, 0);

CREATE TABLE patents (
    id INTEGER NOT NULL,
    seq BIGINT NOT NULL,
    stem VARCHAR NOT NULL,
    stage VARCHAR,
    given_family VARCHAR,       -- what the sources said; `family` is the result of joining
    fetched TIMESTAMP,          -- of its only version; with several, they are in `versions`
    number VARCHAR NOT NULL,
    title VARCHAR,
    abstract VARCHAR,
    claims VARCHAR[] NOT NULL,
    published DATE,
    filed DATE,
    priority DATE,
    assignees VARCHAR[] NOT NULL,
    inventors VARCHAR[] NOT NULL,
    cpc VARCHAR[] NOT NULL,
    ipc VARCHAR[] NOT NULL,
    cited VARCHAR[] NOT NULL,
    family VARCHAR,             -- null for a document that stands alone
    office VARCHAR,
    application VARCHAR,
    priorities VARCHAR[] NOT NULL,
    raw_codes VARCHAR[] NOT NULL,
    description VARCHAR,
    sources VARCHAR[] NOT NULL
);

-- What each source said, for the documents that are merged from more than one version.
CREATE TABLE versions (id INTEGER NOT NULL, source VARCHAR NOT NULL, fetched TIMESTAMP, patent VARCHAR NOT NULL);

-- Documents that turned out to be another one.
CREATE TABLE tombstones (id INTEGER NOT NULL, seq BIGINT NOT NULL);

-- Hashes of what documents share with their family.
CREATE TABLE links (id INTEGER NOT NULL, link UBIGINT NOT NULL);

-- What each document cites: the hash of the number without its kind, and the kind. Reading `cited` itself is far slower.
CREATE TABLE cited_hashes (id INTEGER NOT NULL, stem UBIGINT NOT NULL, kind VARCHAR NOT NULL);

-- What a source returned for a query, and the clauses of that query which it was not sent (a tree, as JSON).
CREATE TABLE hits (query VARCHAR NOT NULL, source VARCHAR NOT NULL, patent_id INTEGER NOT NULL);
CREATE TABLE residuals (query VARCHAR NOT NULL, source VARCHAR NOT NULL, tree VARCHAR NOT NULL);
