// The settings of serializers and deserializers, read from Confluent's names.
#pragma once

#include <chrono>
#include <map>

#include "serde/core/framing.h"

namespace tenet::serde::detail {

enum class Strategy { topic, record, topic_record, none };

// Where a serializer gets the schema to write with. A deserializer heeds only the `latest` ones.
enum class Selection { registered, by_id, by_guid, latest_with_metadata, latest, looked_up };

struct Options {
  enum class Side { writing, reading };

  Role role = Role::value;
  Framing framing = Framing::prefix;

  bool associated = true;  // Whether a topic's association beats `strategy`.
  std::string cluster = "-";
  Strategy strategy = Strategy::topic;

  Selection selection = Selection::registered;
  int32_t id = -1;
  Guid guid;
  Properties metadata;
  bool strict = true;  // The selected schema must be able to read the record's own.
  bool normalize = false;
  bool ignore_rules = false;
  std::map<std::string, int32_t> pins;

  size_t cache_capacity = 1000;
  std::optional<std::chrono::seconds> latest_life;
  std::optional<std::chrono::seconds> state_life;

  bool refuse_trailing_bytes = false;
  bool validate_json = true;
  bool skip_known_types = true;
  bool qualified_references = false;
  bool proto_field_names = false;

  static Result<Options> from(const Setup& setup, Side side);

  [[nodiscard]] bool follows_latest() const {
    return selection == Selection::latest || selection == Selection::latest_with_metadata;
  }
  // Whether the record's own schema is the one that it is written with.
  [[nodiscard]] bool uses_own_schema() const {
    return selection == Selection::registered || selection == Selection::looked_up;
  }
};

}  // namespace tenet::serde::detail
