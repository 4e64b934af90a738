# Two web processes behind nginx, and two workers. docs/team.md says how to start it.
name: crossrun

x-settings: &settings
  DATABASE_URL: postgres://crossrun:${POSTGRES_PASSWORD:?Set it in .env}@postgres/crossrun
  REDIS_URL: redis://:${REDIS_PASSWORD:?Set it in .env}@redis:6379
  CROSSRUN_SECRET_KEY: ${CROSSRUN_SECRET_KEY:?Set it in .env}
  CROSSRUN_PUBLIC_URL: ${CROSSRUN_PUBLIC_URL:-http://127.0.0.1:4700}
  CROSSRUN_METRICS_TOKEN: ${CROSSRUN_METRICS_TOKEN:-}
  CROSSRUN_GRACE_SECONDS: 60

x-crossrun: &crossrun
  build:
    context: ../..
    dockerfile: examples/deploy/Dockerfile
  environment: *settings
  init: true
  restart: unless-stopped
  # Longer than CROSSRUN_GRACE_SECONDS, so that a drain is not cut short.
  stop_grace_period: 70s
  cap_drop: [ALL]
  security_opt: ['no-new-privileges:true']
  depends_on:
    postgres: { condition: service_healthy }
    redis: { condition: service_healthy }

services:
  proxy:
    image: nginx:stable
    restart: unless-stopped
    ports: ['127.0.0.1:4700:8080']
    volumes: ['./nginx.conf:/etc/nginx/conf.d/default.conf:ro']
    depends_on:
      web-1: { condition: service_healthy }
      web-2: { condition: service_healthy }

  web-1: *crossrun
  web-2: *crossrun

  worker:
    <<: *crossrun
    command: [worker]
    deploy: { replicas: 2 }
    environment:
      <<: *settings
      CROSSRUN_WORKER_PORT: 4700
    # It stays an ordinary user with no capabilities. Only Docker's filters against a nested sandbox are lifted.
    security_opt:
      - no-new-privileges:true
      # The default profile refuses new namespaces, mount and pivot_root.
      - seccomp=unconfined
      # docker-default denies every mount.
      - apparmor=unconfined
      # The kernel mounts no new /proc while parts of the old one are masked.
      - systempaths=unconfined

  postgres:
    image: postgres:17
    restart: unless-stopped
    # Each web process and worker opens up to about 15 connections.
    command: [postgres, -c, max_connections=200, -c, log_min_error_statement=panic]
    shm_size: 256mb
    environment:
      POSTGRES_USER: crossrun
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD}
    volumes: ['postgres:/var/lib/postgresql/data']
    healthcheck:
      # Over TCP, which the server that sets up a new volume does not answer.
      test: [CMD, pg_isready, -h, 127.0.0.1, -U, crossrun]
      interval: 2s
      retries: 30

  redis:
    image: redis:7
    restart: unless-stopped
    # It saves nothing: an emptied Redis is rebuilt from PostgreSQL.
    command: [redis-server, --save, '', --maxmemory-policy, noeviction, --requirepass, '${REDIS_PASSWORD}']
    environment:
      REDISCLI_AUTH: ${REDIS_PASSWORD}
    healthcheck:
      test: [CMD, redis-cli, ping]
      interval: 2s
      retries: 30

volumes:
  postgres:
