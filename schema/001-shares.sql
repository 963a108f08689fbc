-- A share never changes: its id is a hash of format, kind, title, note and content.
CREATE TABLE shares (
    position     INTEGER PRIMARY KEY AUTOINCREMENT,
    id           TEXT NOT NULL UNIQUE,
    format       INTEGER NOT NULL,
    kind         TEXT NOT NULL,
    title        TEXT NOT NULL,
    note         TEXT NOT NULL,
    content_json TEXT NOT NULL, -- inputs alone; results are worked out on each opening
    visitor_bytes INTEGER NOT NULL DEFAULT 0, -- what it counts towards the visitors' limit; 0 for the owner's
    created_at   TEXT NOT NULL,
    deleted_at   TEXT           -- a deleted share keeps its id alone, so that no visitor can bring it back
);

CREATE INDEX shares_of_visitors ON shares (visitor_bytes) WHERE visitor_bytes > 0;
