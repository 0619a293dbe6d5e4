-- +goose Up
-- Every migration must run unchanged on SQLite and PostgreSQL.
CREATE TABLE runs (
    id              TEXT PRIMARY KEY,
    kind            TEXT NOT NULL,
    outcome         TEXT NOT NULL,
    started_ms      BIGINT NOT NULL,
    duration_ms     BIGINT NOT NULL,
    version         TEXT NOT NULL,
    protocol_sha256 TEXT NOT NULL,
    summary         TEXT NOT NULL,
    report          TEXT NOT NULL
);
CREATE INDEX runs_by_start ON runs (started_ms);
CREATE INDEX runs_by_kind ON runs (kind, started_ms);
