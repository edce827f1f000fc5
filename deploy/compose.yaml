# One machine: workers with TLS, on a Redis that loses nothing. See docs/deploy.md.
name: pegboard

services:
  server:
    build:
      context: ..
      dockerfile: deploy/Dockerfile
    environment:
      PEGBOARD_PUBLIC_URL: ${PEGBOARD_PUBLIC_URL:?Set it to the page's address, as in https://club.example}
      PEGBOARD_SIGN_UP_CODE: ${PEGBOARD_SIGN_UP_CODE:-}
      PEGBOARD_WORKERS: ${PEGBOARD_WORKERS:-2}
      PEGBOARD_STORE: redis://redis:6379
      PEGBOARD_TLS_CERT: /tls/cert.pem
      PEGBOARD_TLS_KEY: /tls/key.pem
      PEGBOARD_METRICS_HOST: 0.0.0.0
      PEGBOARD_METRICS_PORT: "9464"
    ports:
      - "443:50052"
      - "50051:50051"
      - "127.0.0.1:9464:9464"
    volumes:
      - ./tls:/tls:ro
    depends_on:
      redis:
        condition: service_healthy
    init: true
    read_only: true
    tmpfs: [/tmp]
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]
    ulimits:
      nofile: 65536
    stop_grace_period: 30s
    restart: unless-stopped

  # It has no password, so it publishes no port.
  redis:
    image: redis:7.4
    command: >-
      redis-server --appendonly yes --appendfsync always --maxmemory-policy noeviction
      --stream-node-max-bytes 512
    volumes:
      - games:/data
    healthcheck:
      test: ["CMD", "redis-cli", "-e", "ping"]
      interval: 2s
      retries: 60
    restart: unless-stopped

volumes:
  games:
