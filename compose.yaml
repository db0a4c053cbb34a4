# Two servers on one PostgreSQL, behind a proxy that gets its own certificate.
# Copy deploy/example.env to .env and fill it in. docs/deployment.md has the rest.
name: signalbox

x-server: &server
  build: .
  init: true
  restart: unless-stopped
  stop_grace_period: 30s
  depends_on:
    postgres:
      condition: service_healthy
  env_file: .env
  environment:
    SIGNALBOX_DATABASE_URL: postgresql://signalbox@postgres/signalbox
    # Apart from the URL, so that it may hold any character.
    PGPASSWORD: ${POSTGRES_PASSWORD:?Set it in .env}
    SIGNALBOX_SERVER__PUBLIC_URL: https://${DOMAIN:?Set it in .env}
    SIGNALBOX_SIGN_IN__ISSUER: ${SIGNALBOX_SIGN_IN__ISSUER:?Set it in .env}
    SIGNALBOX_SIGN_IN__CLIENT_ID: ${SIGNALBOX_SIGN_IN__CLIENT_ID:?Set it in .env}
    SIGNALBOX_SIGN_IN__CLIENT_SECRET: ${SIGNALBOX_SIGN_IN__CLIENT_SECRET:?Set it in .env}
    SIGNALBOX_SIGN_IN__COOKIE_SECRET: ${SIGNALBOX_SIGN_IN__COOKIE_SECRET:?Set it in .env}
    SIGNALBOX_SIGN_IN__ADMINS: ${SIGNALBOX_SIGN_IN__ADMINS:?Set it in .env}
  volumes:
    # One home for both, so that they share signalbox.toml and the registry files.
    - home:/data
    - backups:/backups

services:
  server-1: *server
  server-2: *server

  postgres:
    image: pgvector/pgvector:pg18
    restart: unless-stopped
    shm_size: 1gb
    environment:
      POSTGRES_USER: signalbox
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?Set it in .env}
    healthcheck:
      # By TCP: while it sets itself up, it answers on its socket alone.
      test: [CMD, pg_isready, --host=127.0.0.1, --username=signalbox]
      interval: 5s
      retries: 30
    volumes:
      - database:/var/lib/postgresql

  proxy:
    image: caddy:2
    restart: unless-stopped
    depends_on: [server-1, server-2]
    environment:
      DOMAIN: ${DOMAIN:?Set it in .env}
    ports: ["80:80", "443:443"]
    volumes:
      - ./deploy/Caddyfile:/etc/caddy/Caddyfile:ro
      - certificates:/data

volumes:
  backups:
  certificates:
  database:
  home:
