# One Linux machine: Caddy for TLS, two workers, and a Redis that loses nothing. See docs/deploy.md.
name: pegboard

x-every-service: &every-service
  restart: unless-stopped
  security_opt: ["no-new-privileges:true"]
  logging:
    driver: local # this driver rotates its files, and the default one would fill the disk

services:
  caddy:
    <<: *every-service
    image: caddy:2
    # Caddy uses the host's network, because through a published port every IPv6 caller would seem
    # to have Docker's own address.
    network_mode: host
    environment:
      DOMAIN: ${DOMAIN:?Set it in .env to this machine's public name, as in club.example}
    volumes:
      - ./Caddyfile:/etc/caddy/Caddyfile:ro
      - certificates:/data

  server:
    <<: *every-service
    build:
      context: ..
      dockerfile: deploy/Dockerfile
    env_file: .env
    # These override env_file, so each one uses the value in .env if there is one.
    environment:
      PEGBOARD_PUBLIC_URL: ${PEGBOARD_PUBLIC_URL:-https://${DOMAIN}}
      PEGBOARD_SIGN_UP_CODE: ${PEGBOARD_SIGN_UP_CODE:-}
      PEGBOARD_WORKERS: ${PEGBOARD_WORKERS:-2}
      PEGBOARD_STORE: ${PEGBOARD_STORE:-redis://:${REDIS_PASSWORD}@redis:6379}
      # Caddy's calls arrive from Docker's gateway, whose address is in one of these networks.
      PEGBOARD_TRUST_PROXY: ${PEGBOARD_TRUST_PROXY:-10.0.0.0/8 172.16.0.0/12 192.168.0.0/16}
      PEGBOARD_METRICS_HOST: ${PEGBOARD_METRICS_HOST:-0.0.0.0}
      PEGBOARD_METRICS_PORT: ${PEGBOARD_METRICS_PORT:-9464}
    ports:
      - "127.0.0.1:50061:50051"
      - "127.0.0.1:50062:50052"
      - "127.0.0.1:9464:${PEGBOARD_METRICS_PORT:-9464}"
    depends_on:
      redis:
        condition: service_healthy
    init: true
    read_only: true
    tmpfs: [/tmp]
    cap_drop: [ALL]
    ulimits:
      nofile: 65536
    stop_grace_period: 30s

  # Redis publishes no port. It still needs a password, because any user of this machine can reach
  # a container's own address.
  redis:
    <<: *every-service
    image: redis:7.4
    command: >-
      redis-server --appendonly yes --appendfsync always --maxmemory-policy noeviction
      --stream-node-max-bytes 512
      --requirepass "${REDIS_PASSWORD:?Set it in .env to the output of openssl rand -hex 32}"
    environment:
      REDISCLI_AUTH: ${REDIS_PASSWORD}
    volumes:
      - games:/data
    healthcheck:
      test: ["CMD", "redis-cli", "-e", "ping"]
      interval: 2s
      retries: 60

volumes:
  games:
  certificates:
