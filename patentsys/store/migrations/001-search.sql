-- `topic` is a query's unexpanded tree, so these outlast a change of expansion. A document may have several rows.

-- What the user said of a document. The latest row holds.
CREATE TABLE judgements (topic VARCHAR NOT NULL, patent_id INTEGER NOT NULL, relevant BOOLEAN NOT NULL, judged TIMESTAMP NOT NULL);

-- What screening predicted and the user accepted. A judgement overrules it.
CREATE TABLE predictions (topic VARCHAR NOT NULL, patent_id INTEGER NOT NULL, relevant BOOLEAN NOT NULL);

-- Documents found by other means than their words, such as citations. `score` is from 0 to 1; `reason` is shown.
CREATE TABLE related (topic VARCHAR NOT NULL, patent_id INTEGER NOT NULL, score DOUBLE NOT NULL, reason VARCHAR NOT NULL);

-- That the text of a query's first `shown` results was asked for, so that a repeat asks for none.
CREATE TABLE detailed (query VARCHAR NOT NULL, matches_only BOOLEAN NOT NULL, shown BIGINT NOT NULL, fetched TIMESTAMP NOT NULL);
