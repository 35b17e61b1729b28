// The keys of the topic's records. They are Confluent's, byte for byte, since compaction compares
// bytes. docs/storage.md lists them.
#pragma once

#include <array>
#include <optional>

#include "registry/record.h"

namespace tenet::store {

// Never add one: Confluent stops reading at a type that it does not know.
enum class KeyType {
  schema,
  config,
  mode,
  context,
  association,
  delete_subject,
  clear_subject,
  noop
};

// Confluent ignores the value of a NOOP, and any other members of its key. So Tenet's own data is a
// NOOP with a kind and a name: those of a registry::Entry, or one of these.
constexpr std::string_view primary_kind = "primary";
constexpr std::string_view outline_kind = "outline";
constexpr std::string_view set_aside_kind = "set-aside";

// What a key means, however it was spelled.
struct TopicKey {
  KeyType type = KeyType::noop;
  registry::SubjectName subject;  // Or the context, or the scope of a setting.
  int32_t version = 0;
  // Of an association: the resource's name, namespace and type, and `key` or `value`.
  std::vector<std::string> resource;
  std::string kind;
  std::string name;
  // Redpanda's: the offset at which the record must have landed to count.
  std::optional<int64_t> required_offset;

  static Result<TopicKey> parse(std::string_view text);
  static TopicKey own(std::string_view kind, std::string name);
  static TopicKey of(const registry::VersionName& version);
  static TopicKey of(const api::Association& association);
  // Of its outline.
  static TopicKey of(const registry::SchemaKey& schema);

  // The spelling that Confluent and Tenet write.
  [[nodiscard]] std::string text() const;
  // With only its identity filled in.
  [[nodiscard]] api::Association association() const;
  [[nodiscard]] Result<registry::SchemaKey> schema_key() const;
};

}  // namespace tenet::store
