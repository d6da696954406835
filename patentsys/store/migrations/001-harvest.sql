-- The ledger: what each source reported for a query, and how much of it is held.
CREATE TABLE harvests (
    query VARCHAR NOT NULL,
    source VARCHAR NOT NULL,
    text VARCHAR NOT NULL,      -- as the user wrote it
    tree VARCHAR NOT NULL,      -- the expanded query that was asked, as JSON
    sent VARCHAR NOT NULL,      -- the same in the source's own language
    reported INTEGER,           -- null from a site that states no total
    at_least BOOLEAN NOT NULL,  -- the source stopped counting there
    lost INTEGER NOT NULL,      -- listed, but withheld or unreadable
    exhausted BOOLEAN NOT NULL, -- all that the source will give was asked for
    asked INTEGER NOT NULL,     -- the largest capped fetch that was seen through
    checked TIMESTAMP NOT NULL  -- when the source last stated its total
);

-- Each publication number that a source has listed for a query. Several may be one document, as EP A2 and A3 are.
CREATE TABLE listed (
    query VARCHAR NOT NULL,
    source VARCHAR NOT NULL,
    number VARCHAR NOT NULL,
    published DATE,
    patent_id INTEGER           -- null while nothing but the number is known
);

-- The periods of publication that a search is split into, and the pages of each that are stored.
CREATE TABLE periods (
    query VARCHAR NOT NULL,
    source VARCHAR NOT NULL,
    scope VARCHAR NOT NULL,     -- 'relevance', 'date', or the period that a watch asked for
    first DATE,
    last DATE,
    reported INTEGER,
    held INTEGER NOT NULL,
    progress VARCHAR NOT NULL   -- JSON
);

-- Documents asked for one by one: the retry queue, and the reason why none is asked for twice.
CREATE TABLE texts (
    source VARCHAR NOT NULL,
    number VARCHAR NOT NULL,
    link VARCHAR,
    state VARCHAR NOT NULL,     -- 'waiting', 'absent', 'held' or 'described' (held with its description)
    failures INTEGER NOT NULL,
    reason VARCHAR,             -- of the last failure
    asked TIMESTAMP
);

-- One office's own counts by year.
CREATE TABLE yearly_counts (
    source VARCHAR NOT NULL,
    tree VARCHAR NOT NULL,
    date VARCHAR NOT NULL,      -- 'filed' or 'published'
    year INTEGER,               -- null for the whole search
    documents INTEGER NOT NULL,
    counted TIMESTAMP NOT NULL
);
