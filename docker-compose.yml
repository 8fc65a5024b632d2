# nginx on 127.0.0.1:8000, in front of two instances and a Redis that only they can reach.
name: gofish

x-open-files: &open-files
  nofile: {soft: 65536, hard: 65536}

# Docker rotates no logs by default, and the instances write a line for each request.
x-logging: &logging
  driver: json-file
  options: {max-size: 20m, max-file: "5"}

x-instance: &instance
  build: {context: ., dockerfile: service/Dockerfile}
  # From your shell or .env. An empty value leaves the setting at its default, which for Redis is the one below.
  environment:
    GOFISH_REDIS_URL: ${GOFISH_REDIS_URL:-redis://redis:6379}
    GOFISH_TRUSTED_PROXIES: ${GOFISH_TRUSTED_PROXIES:-1}
    GOFISH_WORKERS: ${GOFISH_WORKERS:-}
    GOFISH_WAIT_REPLICAS: ${GOFISH_WAIT_REPLICAS:-}
    GOFISH_ALLOW_EVICTION: ${GOFISH_ALLOW_EVICTION:-}
    GOFISH_SIGNUP_KEY: ${GOFISH_SIGNUP_KEY:-}
    GOFISH_GUESTS: ${GOFISH_GUESTS:-}
    GOFISH_ADMIN_KEY: ${GOFISH_ADMIN_KEY:-}
    GOFISH_METRICS_KEY: ${GOFISH_METRICS_KEY:-}
    GOFISH_FEED_LENGTH: ${GOFISH_FEED_LENGTH:-}
    GOFISH_WEBHOOK_URL: ${GOFISH_WEBHOOK_URL:-}
    GOFISH_WEBHOOK_SECRET: ${GOFISH_WEBHOOK_SECRET:-}
    GOFISH_WEBHOOK_TYPES: ${GOFISH_WEBHOOK_TYPES:-}
    GOFISH_WEBHOOK_PROXY: ${GOFISH_WEBHOOK_PROXY:-}
    GOFISH_RATE_LIMIT: ${GOFISH_RATE_LIMIT:-}
    GOFISH_SIGNUP_RATE_LIMIT: ${GOFISH_SIGNUP_RATE_LIMIT:-}
    GOFISH_GAME_LIMIT: ${GOFISH_GAME_LIMIT:-}
    GOFISH_CORS_ORIGINS: ${GOFISH_CORS_ORIGINS:-}
    GOFISH_GAME_TTL_DAYS: ${GOFISH_GAME_TTL_DAYS:-}
    GOFISH_PLAYER_TTL_DAYS: ${GOFISH_PLAYER_TTL_DAYS:-}
    GOFISH_MAX_WAITERS: ${GOFISH_MAX_WAITERS:-}
    GOFISH_KEEP_ALIVE_SECONDS: ${GOFISH_KEEP_ALIVE_SECONDS:-}
    GOFISH_REDIS_CONNECTIONS: ${GOFISH_REDIS_CONNECTIONS:-}
    SSL_CERT_FILE: ${SSL_CERT_FILE:+/etc/gofish/authorities.pem}
  # SSL_CERT_FILE names a file on your machine, so the file is mounted, and the variable above points at the mount.
  volumes:
    - type: bind
      source: ${SSL_CERT_FILE:-/dev/null}
      target: /etc/gofish/authorities.pem
      read_only: true
  depends_on:
    redis: {condition: service_healthy}
  ulimits: *open-files
  logging: *logging
  restart: unless-stopped

services:
  nginx:
    image: nginx:1.28-alpine
    user: nginx
    # On loopback unless you say otherwise: this is plain HTTP, and a published port goes past the host's firewall.
    ports:
      - host_ip: ${GOFISH_HOST:-127.0.0.1}
        published: ${GOFISH_PORT:-8000}
        target: 8000
    volumes:
      - ./service/nginx.conf:/etc/nginx/nginx.conf:ro
    depends_on:
      api1: {condition: service_healthy}
      api2: {condition: service_healthy}
    healthcheck:
      test: [CMD, wget, -q, -Y, "off", -O, /dev/null, "http://127.0.0.1:8000/healthz"]
      interval: 10s
    ulimits: *open-files
    logging: *logging
    restart: unless-stopped

  api1: *instance
  api2: *instance

  redis:
    image: redis:8-alpine
    environment:
      GOFISH_REDIS_MEMORY_MB: ${GOFISH_REDIS_MEMORY_MB:-}
    # Redis would ignore a dump.rdb in a new volume, so a shell gives it the append-only file's name. The shell also works
    # out the default limit, 80% of the machine's memory. The image's entry script then drops root.
    command:
      - sh
      - -c
      - >-
        if [ -e dump.rdb ] && [ ! -e appendonlydir ]; then mv -n dump.rdb appendonly.aof; fi;
        exec docker-entrypoint.sh redis-server --appendonly yes --appendfsync always --save ""
        --maxmemory-policy noeviction
        --maxmemory "$${GOFISH_REDIS_MEMORY_MB:-$$(awk '/^MemTotal/ {print int($$2 * 0.8 / 1024)}' /proc/meminfo)}mb"
    volumes:
      - games:/data
    healthcheck:
      test: [CMD-SHELL, "redis-cli ping | grep -q PONG"]
      interval: 2s
      retries: 60
    logging: *logging
    restart: unless-stopped

volumes:
  games:
