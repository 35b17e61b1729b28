// What a registry says of itself and of its nodes.
#pragma once

#include "api/codec.h"

namespace tenet::api {

enum class NodeRole { single, primary, follower, unreachable };

constexpr auto names_of(NodeRole) {
  return std::to_array<std::string_view>({"single", "primary", "follower", "unreachable"});
}

struct NodeInfo {
  std::string url;
  NodeRole role = NodeRole::single;
  bool self = false;
  bool ready = false;
  // On Kafka: how far it has read, and how many offsets it knows that it has yet to read.
  std::optional<int64_t> offset;
  std::optional<int64_t> lag;
  std::string version;
};

constexpr auto members_of(Of<NodeInfo>) {
  return std::tuple{Member{"url", &NodeInfo::url},        Member{"role", &NodeInfo::role},
                    Member{"self", &NodeInfo::self},      Member{"ready", &NodeInfo::ready},
                    Member{"offset", &NodeInfo::offset},  Member{"lag", &NodeInfo::lag},
                    Member{"version", &NodeInfo::version}};
}

struct KafkaInfo {
  std::string bootstrap;
  std::string security_protocol;
  // The rest only if the registry's data is on Kafka.
  std::string topic;
  std::optional<bool> reachable;
  std::optional<bool> fenced;
  std::optional<int64_t> skipped_records;
};

constexpr auto members_of(Of<KafkaInfo>) {
  return std::tuple{Member{"bootstrap", &KafkaInfo::bootstrap},
                    Member{"securityProtocol", &KafkaInfo::security_protocol},
                    Member{"topic", &KafkaInfo::topic},
                    Member{"reachable", &KafkaInfo::reachable},
                    Member{"fenced", &KafkaInfo::fenced},
                    Member{"skippedRecords", &KafkaInfo::skipped_records}};
}

struct Counts {
  int64_t subjects = 0;
  int64_t versions = 0;
  int64_t schemas = 0;
};

constexpr auto members_of(Of<Counts>) {
  return std::tuple{Member{"subjects", &Counts::subjects}, Member{"versions", &Counts::versions},
                    Member{"schemas", &Counts::schemas}};
}

struct Info {
  std::string version;
  std::string url;
  std::string store;
  std::string id;
  bool sign_in = false;
  bool tls = false;
  bool writable = false;
  std::string problem;  // Why it is not.
  std::optional<KafkaInfo> kafka;
  std::optional<Counts> counts;
  std::vector<NodeInfo> nodes;
};

constexpr auto members_of(Of<Info>) {
  return std::tuple{Member{"version", &Info::version},   Member{"url", &Info::url},
                    Member{"store", &Info::store},       Member{"id", &Info::id},
                    Member{"signIn", &Info::sign_in},    Member{"tls", &Info::tls},
                    Member{"writable", &Info::writable}, Member{"problem", &Info::problem},
                    Member{"kafka", &Info::kafka},       Member{"counts", &Info::counts},
                    Member{"nodes", &Info::nodes}};
}

}  // namespace tenet::api
