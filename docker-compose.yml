# nginx on port 8000, in front of two instances and a Redis that only they can reach.
name: gofish

x-open-files: &open-files
  nofile: {soft: 65536, hard: 65536}

x-instance: &instance
  build: {context: ., dockerfile: service/Dockerfile}
  environment:
    GOFISH_REDIS_URL: redis://redis:6379
    GOFISH_TRUSTED_PROXIES: "1"
    GOFISH_SIGNUP_KEY: ${GOFISH_SIGNUP_KEY:-}
    GOFISH_CORS_ORIGINS: ${GOFISH_CORS_ORIGINS:-}
  depends_on:
    redis: {condition: service_healthy}
  ulimits: *open-files
  restart: unless-stopped

services:
  nginx:
    image: nginx:1.28-alpine
    user: nginx
    ports:
      - ${GOFISH_PORT:-8000}:8000
    volumes:
      - ./service/nginx.conf:/etc/nginx/nginx.conf:ro
    depends_on:
      api1: {condition: service_healthy}
      api2: {condition: service_healthy}
    healthcheck:
      test: [CMD, wget, -q, -O, /dev/null, "http://127.0.0.1:8000/healthz"]
      interval: 10s
    ulimits: *open-files
    restart: unless-stopped

  api1: *instance
  api2: *instance

  redis:
    image: redis:8-alpine
    command: [redis-server, --appendonly, "yes", --appendfsync, always, --maxmemory-policy, noeviction, --save, ""]
    volumes:
      - games:/data
    healthcheck:
      test: [CMD-SHELL, "redis-cli ping | grep -q PONG"]
      interval: 2s
      retries: 60
    restart: unless-stopped

volumes:
  games:
