# Three nodes and one Kafka broker on one machine, with sign-in and TLS. docs/install.md says how
# to make the two secrets.
name: tenet

x-node: &node
  build: .
  depends_on:
    kafka: { condition: service_healthy }
  restart: unless-stopped
  read_only: true
  tmpfs: [/tmp]
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]

x-settings: &settings
  TENET_KAFKA: kafka:9092
  TENET_CLUSTER_KEY: ${TENET_CLUSTER_KEY:?see docs/install.md}
  TENET_ADMIN_PASSWORD: ${TENET_ADMIN_PASSWORD:?see docs/install.md}

services:
  tenet-1:
    <<: *node
    environment:
      <<: *settings
      TENET_ADVERTISED_URL: https://tenet-1:8081
    ports: ["127.0.0.1:8081:8081"]
    volumes: ["tenet-1:/var/lib/tenet"]

  tenet-2:
    <<: *node
    environment:
      <<: *settings
      TENET_ADVERTISED_URL: https://tenet-2:8081
    ports: ["127.0.0.1:8082:8081"]
    volumes: ["tenet-2:/var/lib/tenet"]

  tenet-3:
    <<: *node
    environment:
      <<: *settings
      TENET_ADVERTISED_URL: https://tenet-3:8081
    ports: ["127.0.0.1:8083:8081"]
    volumes: ["tenet-3:/var/lib/tenet"]

  # It has no sign-in, and whoever writes to its topics controls the registry: no port is published.
  kafka:
    image: apache/kafka:4.3.0
    restart: unless-stopped
    environment:
      KAFKA_NODE_ID: "1"
      KAFKA_PROCESS_ROLES: broker,controller
      KAFKA_LISTENERS: PLAINTEXT://kafka:9092,CONTROLLER://localhost:9093
      KAFKA_ADVERTISED_LISTENERS: PLAINTEXT://kafka:9092
      KAFKA_CONTROLLER_LISTENER_NAMES: CONTROLLER
      KAFKA_CONTROLLER_QUORUM_VOTERS: 1@localhost:9093
      KAFKA_LISTENER_SECURITY_PROTOCOL_MAP: CONTROLLER:PLAINTEXT,PLAINTEXT:PLAINTEXT
      KAFKA_LOG_DIRS: /var/lib/kafka/data
      # With no replica, only a sync keeps an acknowledged write through a power cut.
      KAFKA_LOG_FLUSH_INTERVAL_MESSAGES: "1"
      KAFKA_OFFSETS_TOPIC_REPLICATION_FACTOR: "1"
      KAFKA_TRANSACTION_STATE_LOG_MIN_ISR: "1"
      KAFKA_TRANSACTION_STATE_LOG_REPLICATION_FACTOR: "1"
    healthcheck:
      test: [CMD, bash, -c, "</dev/tcp/kafka/9092"]
      interval: 5s
      start_period: 60s
    volumes: ["kafka:/var/lib/kafka/data"]

volumes:
  kafka:
  tenet-1:
  tenet-2:
  tenet-3:
