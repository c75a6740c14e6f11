# All services on one machine. Passwords and settings come from .env; see docs/deployment.md.
name: omos

x-defaults: &defaults
  restart: unless-stopped
  security_opt: ["no-new-privileges:true"]
  logging: {driver: local}

x-environment: &environment
  OMOS_DATABASE_URL: postgresql://omos:${POSTGRES_PASSWORD:?set it in deploy/.env}@postgres/omos
  OMOS_REDIS_URL: redis://:${REDIS_PASSWORD:?set it in deploy/.env}@redis:6379/0
  OMOS_PUBLIC_URL: ${OMOS_PUBLIC_URL:-http://127.0.0.1:8000}
  # A proxy on the host arrives from the address of Docker's bridge.
  OMOS_TRUSTED_PROXIES: ${OMOS_TRUSTED_PROXIES:-172.16.0.0/12,192.168.0.0/16}
  # The models would take every core in each worker, and the workers would slow each other down.
  OMP_NUM_THREADS: ${OMP_NUM_THREADS:-2}
  # It stands in .env, but is none of OMoS's business.
  GRAFANA_PASSWORD: ""

x-omos: &omos
  <<: *defaults
  image: omos:local
  pull_policy: never
  env_file: [{path: .env, required: false}]
  environment: *environment
  read_only: true
  tmpfs: [/tmp]
  cap_drop: [ALL]
  stop_grace_period: 40s
  depends_on:
    migrate: {condition: service_completed_successfully}
    redis: {condition: service_healthy}

x-worker: &worker
  <<: *omos
  volumes: ["models:/models", "cache:/cache"]
  healthcheck:
    test: [CMD, python, -c, "from urllib.request import urlopen; urlopen('http://127.0.0.1:8001/readyz')"]
    start_period: 30m

services:
  migrate:
    <<: *omos
    build: {context: .., dockerfile: deploy/Dockerfile}
    command: [db, migrate]
    restart: "no"
    depends_on:
      postgres: {condition: service_healthy}

  gateway:
    <<: *omos
    command: [gateway, --host, 0.0.0.0, --port, "8000"]
    volumes: ["gateway-cache:/cache"]
    # Loopback only: a proxy must add TLS.
    ports: ["127.0.0.1:8000:8000"]
    healthcheck:
      test: [CMD, python, -c, "from urllib.request import urlopen; urlopen('http://127.0.0.1:8000/readyz')"]
      start_period: 2m

  translator:
    <<: *worker
    command: [worker, translator, --host, 0.0.0.0, --port, "8001"]

  retriever:
    <<: *worker
    command: [worker, retriever, --host, 0.0.0.0, --port, "8001"]

  reader:
    <<: *worker
    command: [worker, reader, --host, 0.0.0.0, --port, "8001"]

  letters:
    <<: *worker
    command: [worker, letters, --host, 0.0.0.0, --port, "8001"]
    volumes: []

  handoff:
    <<: *worker
    command: [worker, handoff, --host, 0.0.0.0, --port, "8001"]
    volumes: []

  replay:
    <<: *omos
    # Compose has no schedules, so a shell repeats the command daily.
    entrypoint: [tini, -g, --, sh, -c, 'while :; do omos "$$@"; sleep 1d; done', sh]
    command: [eval, reader, --json]
    environment:
      <<: *environment
      OMOS_RECORD_EVALUATIONS: "true"
      OMP_NUM_THREADS: "1"
    volumes: ["models:/models", "cache:/cache"]
    depends_on:
      # By then the reader's model has been downloaded.
      reader: {condition: service_healthy}

  vllm:
    <<: *defaults
    profiles: [llm]
    image: vllm/vllm-openai:v0.33.0
    user: "2000:0"
    cap_drop: [ALL]
    command:
      - ${OMOS_LLM_MODEL:-Qwen/Qwen2.5-7B-Instruct}
      - --port=8000
      - --max-model-len=16384
      - --generation-config=vllm
      - --no-enable-log-requests
      - --disable-uvicorn-access-log
    environment: {HOME: /home/vllm, VLLM_NO_USAGE_STATS: "1", HF_TOKEN: "${HF_TOKEN:-}"}
    shm_size: 2gb
    volumes: ["vllm:/home/vllm"]
    deploy:
      resources:
        reservations:
          devices: [{driver: nvidia, count: 1, capabilities: [gpu]}]

  postgres:
    <<: *defaults
    image: postgres:17
    # A failed statement and an error's detail can quote what a person wrote.
    command: [-c, log_min_error_statement=panic, -c, log_error_verbosity=terse, -c, max_connections=200]
    environment:
      POSTGRES_USER: omos
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set it in deploy/.env}
    volumes: ["postgres:/var/lib/postgresql/data"]
    healthcheck:
      # Over TCP, because the server that sets up a new database listens on its socket alone.
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, omos]
      interval: 5s
      start_period: 1m

  redis:
    <<: *defaults
    image: redis:8
    # It carries only wake-ups, which the gateway repeats, so nothing is saved.
    command: [--save, "", --requirepass, "${REDIS_PASSWORD:?set it in deploy/.env}"]
    environment:
      REDISCLI_AUTH: ${REDIS_PASSWORD:?set it in deploy/.env}
    healthcheck:
      test: [CMD, redis-cli, -e, ping]
      interval: 5s

  prometheus:
    <<: *defaults
    image: prom/prometheus:v3.5.0
    command:
      - --config.file=/etc/prometheus/prometheus.yml
      - --storage.tsdb.path=/prometheus
      - --storage.tsdb.retention.time=90d
    ports: ["127.0.0.1:9090:9090"]
    volumes: ["./prometheus:/etc/prometheus:ro", "prometheus:/prometheus"]

  grafana:
    <<: *defaults
    image: grafana/grafana:12.1.1
    environment:
      GF_SECURITY_ADMIN_PASSWORD: ${GRAFANA_PASSWORD:?set it in deploy/.env}
      GF_ANALYTICS_REPORTING_ENABLED: "false"
      GF_DASHBOARDS_DEFAULT_HOME_DASHBOARD_PATH: /etc/grafana/dashboards/omos-service.json
    ports: ["127.0.0.1:3000:3000"]
    volumes:
      - ./grafana/provisioning:/etc/grafana/provisioning:ro
      - ./grafana/dashboards:/etc/grafana/dashboards:ro
      - grafana:/var/lib/grafana
    depends_on: [prometheus]

volumes:
  postgres:
  models:
  cache:
  gateway-cache:
  vllm:
  prometheus:
  grafana:
