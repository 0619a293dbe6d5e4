# export POSTGRES_PASSWORD=$(openssl rand -hex 16) GUARDPROOF_API_KEY=$(openssl rand -hex 16)
# docker compose up --build --scale worker=2
x-guardproof: &guardproof
  build: .
  init: true # reaps what a guard leaves behind
  read_only: true
  tmpfs: ["/tmp:mode=1777"]
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  restart: unless-stopped
  depends_on:
    database: {condition: service_healthy}

x-database: &database
  GUARDPROOF_DATABASE_URL: postgres://guardproof@database/guardproof
  PGPASSWORD: ${POSTGRES_PASSWORD:?set POSTGRES_PASSWORD}

services:
  database:
    image: postgres:18
    restart: unless-stopped
    environment:
      POSTGRES_USER: guardproof
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set POSTGRES_PASSWORD}
    volumes: ["database:/var/lib/postgresql"]
    networks: [inside]
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, guardproof]
      interval: 2s
      retries: 30

  server:
    <<: *guardproof
    command: [serve, --listen, "0.0.0.0:8000", --workers, "0"]
    environment:
      <<: *database
      GUARDPROOF_API_KEY: ${GUARDPROOF_API_KEY:?set GUARDPROOF_API_KEY}
    ports: ["127.0.0.1:8000:8000"]
    networks: [inside, default]

  worker:
    <<: *guardproof
    command: [worker]
    environment: *database
    networks: [inside]

networks:
  inside: {internal: true}

volumes:
  database:
