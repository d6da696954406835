-- The user's merges and splits: the name that a spelling was put under.
CREATE TABLE name_choices (raw VARCHAR NOT NULL, name VARCHAR NOT NULL);

-- The rest is derived from `patents`: up to this change, and under this version of the rules for names.
CREATE TABLE analysed (names BIGINT NOT NULL, rules INTEGER NOT NULL);
INSERT INTO analysed VALUES (0, 0);

-- The assignees that each document had then, so that a change can be taken back out of the counts.
CREATE TABLE name_uses (id INTEGER NOT NULL, raw VARCHAR NOT NULL);

-- Each spelling with its group's name, which is null for a placeholder such as "Unknown".
CREATE TABLE assignee_names (
    raw VARCHAR NOT NULL,
    name VARCHAR,
    documents INTEGER NOT NULL,
    key VARCHAR NOT NULL,
    blocks UINTEGER[] NOT NULL,
    cluster VARCHAR NOT NULL
);

-- How a source last failed on a query. Once the source has answered, `harvests` tells more.
CREATE TABLE failed_fetches (query VARCHAR NOT NULL, source VARCHAR NOT NULL, status VARCHAR NOT NULL, message VARCHAR);
