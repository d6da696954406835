CREATE TABLE watches (
    name VARCHAR NOT NULL,
    query VARCHAR,              -- with its expansion, as JSON; null for a feed
    expand BOOLEAN NOT NULL,
    without VARCHAR[] NOT NULL,
    sources VARCHAR[] NOT NULL, -- empty for whichever are the default at each run
    feed VARCHAR,
    since DATE,                 -- a feed's first week
    every INTERVAL,             -- null adapts to the watch's history
    added TIMESTAMP NOT NULL,
    due TIMESTAMP NOT NULL
);

-- Where the last completed run at each source left off. The first row for a source is its baseline.
CREATE TABLE bookmarks (
    watch VARCHAR NOT NULL,
    source VARCHAR NOT NULL,
    newest DATE,
    gap INTEGER NOT NULL        -- the source's total less what we held, which no further request would mend
);

-- What a watch has seen, and so will not report again.
CREATE TABLE seen (watch VARCHAR NOT NULL, patent_id INTEGER NOT NULL, assignees VARCHAR[] NOT NULL);

CREATE TABLE changes (
    watch VARCHAR NOT NULL,
    time TIMESTAMP NOT NULL,
    kind VARCHAR NOT NULL,
    patent_id INTEGER NOT NULL,
    detail VARCHAR
);

-- A run is entered as 'unfinished' when it starts, so that one that was killed leaves a trace.
CREATE TABLE runs (watch VARCHAR NOT NULL, started TIMESTAMP NOT NULL, status VARCHAR NOT NULL, message VARCHAR);

-- The weekly files that are imported.
CREATE TABLE weekly_files (name VARCHAR NOT NULL, size BIGINT NOT NULL);

-- Each document that a citation crawl has come across, and the next step for it.
CREATE TABLE trail (
    topic VARCHAR NOT NULL,
    stem VARCHAR NOT NULL,
    number VARCHAR NOT NULL,
    step VARCHAR NOT NULL,
    visited BOOLEAN NOT NULL,
    inherited DOUBLE NOT NULL,
    own DOUBLE,
    reason VARCHAR NOT NULL
);
