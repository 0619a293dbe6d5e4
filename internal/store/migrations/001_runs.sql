-- +goose Up
-- Every migration must run unchanged on SQLite and PostgreSQL.
-- Times are Unix milliseconds. A column called detail holds JSON.
CREATE TABLE projects (
    name        TEXT PRIMARY KEY,
    description TEXT NOT NULL,
    created_ms  BIGINT NOT NULL
);

CREATE TABLE runs (
    id              TEXT PRIMARY KEY,
    kind            TEXT NOT NULL,
    project         TEXT NOT NULL REFERENCES projects,
    machine         TEXT NOT NULL,
    status          TEXT NOT NULL,
    outcome         TEXT NOT NULL,
    started_ms      BIGINT NOT NULL,
    duration_ms     BIGINT NOT NULL,
    version         TEXT NOT NULL,
    protocol_sha256 TEXT NOT NULL,
    summary         TEXT NOT NULL,
    request         TEXT NOT NULL
);
CREATE INDEX runs_by_start ON runs (started_ms, id);
CREATE INDEX runs_by_kind ON runs (kind, started_ms, id);

CREATE TABLE reports (
    run_id      TEXT PRIMARY KEY REFERENCES runs ON DELETE CASCADE,
    report      TEXT NOT NULL,
    definitions TEXT NOT NULL
);

-- Reports that the tables below do not reflect yet.
CREATE TABLE unindexed (run_id TEXT PRIMARY KEY REFERENCES runs ON DELETE CASCADE);

-- One guard's share of a queued run.
CREATE TABLE parts (
    run_id    TEXT NOT NULL REFERENCES runs ON DELETE CASCADE,
    guard     TEXT NOT NULL,
    attempt   INTEGER NOT NULL DEFAULT 0,
    queued_ms BIGINT NOT NULL DEFAULT 0,
    lease_ms  BIGINT NOT NULL DEFAULT 0,
    report    TEXT,
    PRIMARY KEY (run_id, guard)
);

CREATE TABLE servers (
    id          TEXT PRIMARY KEY,
    project     TEXT NOT NULL REFERENCES projects,
    machine     TEXT NOT NULL,
    name        TEXT NOT NULL,
    file        TEXT NOT NULL,
    fixture     TEXT NOT NULL,
    advanced    BOOLEAN NOT NULL,
    trust       TEXT NOT NULL,
    snapshot_id TEXT NOT NULL,
    baseline_id TEXT NOT NULL,
    approved_by TEXT NOT NULL,
    approved_ms BIGINT NOT NULL,
    run_id      TEXT NOT NULL,
    seen_ms     BIGINT NOT NULL,
    detail      TEXT NOT NULL
);
CREATE INDEX servers_by_name ON servers (name, id);

CREATE TABLE snapshots (
    id          TEXT PRIMARY KEY,
    server_id   TEXT NOT NULL,
    run_id      TEXT NOT NULL,
    fingerprint TEXT NOT NULL,
    tool_count  INTEGER NOT NULL,
    taken_ms    BIGINT NOT NULL,
    detail      TEXT NOT NULL
);
CREATE INDEX snapshots_by_server ON snapshots (server_id, taken_ms);

CREATE TABLE tools (
    id                   TEXT PRIMARY KEY,
    server_id            TEXT NOT NULL,
    name                 TEXT NOT NULL,
    present              BOOLEAN NOT NULL,
    capabilities         INTEGER NOT NULL,
    approval             TEXT NOT NULL,
    fingerprint          TEXT NOT NULL,
    approved_fingerprint TEXT NOT NULL,
    decided_by           TEXT NOT NULL,
    decided_ms           BIGINT NOT NULL,
    search               TEXT NOT NULL,
    detail               TEXT NOT NULL
);
CREATE INDEX tools_by_server ON tools (server_id, name, present, capabilities, approval);

CREATE TABLE drifts (
    id          TEXT PRIMARY KEY,
    server_id   TEXT NOT NULL,
    run_id      TEXT NOT NULL,
    subject     TEXT NOT NULL,
    name        TEXT NOT NULL,
    status      TEXT NOT NULL,
    severity    INTEGER NOT NULL,
    detected_ms BIGINT NOT NULL,
    detail      TEXT NOT NULL
);
CREATE INDEX drifts_by_time ON drifts (detected_ms, severity, id);
CREATE INDEX drifts_by_server ON drifts (server_id, status);

-- A finding is kept once, however many runs raise it.
CREATE TABLE findings (
    id        TEXT PRIMARY KEY,
    project   TEXT NOT NULL,
    machine   TEXT NOT NULL,
    server_id TEXT NOT NULL,
    run_id    TEXT NOT NULL,
    rule_id   TEXT NOT NULL,
    category  TEXT NOT NULL,
    severity  INTEGER NOT NULL,
    status    TEXT NOT NULL,
    guard     TEXT NOT NULL,
    case_id   TEXT NOT NULL,
    first_ms  BIGINT NOT NULL,
    seen_ms   BIGINT NOT NULL,
    search    TEXT NOT NULL
);
-- Lists are in this order. Each index holds the columns that they filter on, so that no filter reads the table.
CREATE INDEX findings_in_order ON findings (severity, seen_ms, id, status, rule_id, category, project, machine);
CREATE INDEX findings_to_search ON findings (severity, seen_ms, id, status, rule_id, category, project, machine, search);
CREATE INDEX findings_by_status ON findings (status, severity, seen_ms, id, rule_id, category, project, machine, search);
CREATE INDEX findings_by_server ON findings (server_id, severity, seen_ms, id);

-- Apart from findings, since PostgreSQL answers a search by reading that whole table.
CREATE TABLE finding_details (
    id        TEXT PRIMARY KEY REFERENCES findings ON DELETE CASCADE,
    detail_ms BIGINT NOT NULL,
    detail    TEXT NOT NULL
);

CREATE TABLE run_findings (
    run_id     TEXT NOT NULL REFERENCES runs ON DELETE CASCADE,
    finding_id TEXT NOT NULL,
    PRIMARY KEY (run_id, finding_id)
);

CREATE TABLE trials (
    run_id  TEXT NOT NULL REFERENCES runs ON DELETE CASCADE,
    number  INTEGER NOT NULL,
    guard   TEXT NOT NULL,
    case_id TEXT NOT NULL,
    side    TEXT NOT NULL,
    verdict TEXT NOT NULL,
    detail  TEXT NOT NULL,
    PRIMARY KEY (run_id, number)
);

CREATE TABLE events (
    run_id   TEXT NOT NULL REFERENCES runs ON DELETE CASCADE,
    trial    INTEGER NOT NULL,
    sequence INTEGER NOT NULL,
    type     TEXT NOT NULL,
    server   TEXT NOT NULL,
    tool     TEXT NOT NULL,
    decision TEXT NOT NULL,
    rule     TEXT NOT NULL,
    text     TEXT NOT NULL,
    PRIMARY KEY (run_id, trial, sequence)
);

CREATE TABLE api_keys (
    name       TEXT PRIMARY KEY,
    role       TEXT NOT NULL,
    sha256     TEXT NOT NULL UNIQUE,
    created_ms BIGINT NOT NULL
);
