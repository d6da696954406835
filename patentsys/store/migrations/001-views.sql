-- What `patentsys sql` promises. Columns may be added, but none is renamed or dropped; the tables beneath may change.

CREATE VIEW documents AS
SELECT number, office, title, abstract, claims, description, published, filed, priority,
       coalesce(priority, filed, published) AS earliest,
       assignees, inventors, cpc, ipc, cited,
       coalesce(family, number) AS family, application, priorities, sources
FROM patents;

CREATE VIEW assignees AS
SELECT number, family, raw, CASE WHEN grouped.raw IS NULL THEN raw ELSE grouped.name END AS name
FROM (SELECT number, family, unnest(assignees) AS raw FROM documents) LEFT JOIN assignee_names grouped USING (raw);

CREATE VIEW inventors AS SELECT number, family, unnest(inventors) AS name FROM documents;

CREATE VIEW classes AS
SELECT number, family, scheme, code, left(code, 4) AS subclass, split_part(code, '/', 1) AS main_group
FROM (SELECT number, family, 'cpc' AS scheme, unnest(cpc) AS code FROM documents
      UNION ALL SELECT number, family, 'ipc', unnest(ipc) FROM documents);

CREATE VIEW citations AS SELECT number, family, unnest(cited) AS cited FROM documents;

CREATE VIEW families AS
SELECT family, min(earliest) AS earliest, count(*) AS documents, list(number ORDER BY number) AS numbers,
       list(DISTINCT office ORDER BY office) FILTER (office IS NOT NULL) AS offices
FROM documents GROUP BY family;
