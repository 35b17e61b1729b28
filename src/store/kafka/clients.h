// The settings of each kind of Kafka client that a node runs: defaults that suit it, then the
// operator's, then those that safety depends on.
#pragma once

#include "kafka/consumer.h"
#include "store/kafka/decode.h"
#include "store/kafka/options.h"

namespace tenet::store {

constexpr std::chrono::seconds transaction_timeout(30);

enum class Isolation { committed, uncommitted };

// It joins no group and commits nothing.
kafka::Settings reader_settings(const KafkaStoreOptions& options, Isolation isolation);
// For questions only.
kafka::Settings probe_settings(const KafkaStoreOptions& options);
kafka::Settings elector_settings(const KafkaStoreOptions& options);
// `record_bytes` is the most that the topics take at once.
kafka::Settings writer_settings(const KafkaStoreOptions& options, size_t record_bytes);

Arrival arrival_of(const kafka::Record& record);

}  // namespace tenet::store
