-- A store in format 1. Every version must open it, so this file never changes.
PRAGMA page_size = 512;
PRAGMA application_id = 1331061624;
PRAGMA user_version = 1;
CREATE TABLE attributes (
    owner TEXT NOT NULL,
    name TEXT NOT NULL,
    padding BLOB DEFAULT (zeroblob(512)),
    json TEXT NOT NULL,
    PRIMARY KEY (owner, name)
);
CREATE TABLE lines (
    id INTEGER PRIMARY KEY,
    owner TEXT NOT NULL,
    log TEXT NOT NULL,
    padding BLOB DEFAULT (zeroblob(512)),
    json TEXT NOT NULL
);
CREATE INDEX lines_by_log ON lines (owner, log);
INSERT INTO attributes (owner, name, json) VALUES
    (':session:default', 'name', '"Ana"'),
    (':session:default', 'tea', '{"milk":true,"sugars":[1,0.5]}');
INSERT INTO lines (owner, log, json) VALUES
    ('flat%3A2:user:%C3%85sa', 'frame:Chef', '{"role":"user","text":"hej","at":1,"expires_at":2}'),
    ('flat%3A2:user:%C3%85sa', 'frame:Chef', '{"role":"user","text":"en smörgås","at":1700000000.5,"expires_at":null}'),
    ('flat%3A2:user:%C3%85sa', 'frame:Chef', '{"role":"assistant","text":"varsågod","at":1700000001,"expires_at":99999999999}');
