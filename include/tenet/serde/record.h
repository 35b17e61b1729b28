// What the serializers and deserializers of all formats take and give.
//
// Each is safe on any thread, and its copies share one cache. `serialize` appends to the caller's
// buffer and leaves it as it was on failure. A bad record is Code::invalid_data.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <variant>

#include <tenet/guid.h>
#include <tenet/properties.h>
#include <tenet/result.h>

namespace tenet::serde {

class SchemaProvider;

// Which half of a Kafka record an instance works on.
enum class Role { key, value };

struct Setup {
  Properties properties;
  Role role = Role::value;
  // Null for the registry that `schema.registry.url` names.
  std::shared_ptr<SchemaProvider> provider;
};

// The bytes of a key, a value or a header. Null, as in a tombstone, is not the same as empty.
using Payload = std::optional<std::string_view>;

struct Header {
  std::string_view name;
  Payload value;
};

// The header that a serializer wants sent with the record. The name is empty if there is none.
struct SchemaHeader {
  std::string_view name;
  std::string value;
};

// A key or value as Kafka delivered it.
struct Received {
  std::string_view topic;
  Payload payload;
  std::span<const Header> headers;
};

// How a record names the schema that it was written with.
using SchemaId = std::variant<int32_t, Guid>;

struct Decoded {
  std::optional<SchemaId> writer;  // Absent for a null payload, which leaves the output untouched.

  [[nodiscard]] bool is_null() const { return !writer; }
};

namespace detail {

class Writing;
class Reading;

class SerializerBase {
 public:
  // A tombstone: no prefix, no header and no request.
  static Result<Payload> serialize(std::string_view /*topic*/, std::nullopt_t, std::string& /*out*/,
                                   SchemaHeader* header = nullptr) {
    if (header != nullptr) *header = {};
    return Payload();
  }

 protected:
  explicit SerializerBase(std::shared_ptr<const Writing> writing) : writing_(std::move(writing)) {}

  std::shared_ptr<const Writing> writing_;
};

class DeserializerBase {
 protected:
  explicit DeserializerBase(std::shared_ptr<const Reading> reading)
      : reading_(std::move(reading)) {}

  std::shared_ptr<const Reading> reading_;
};

}  // namespace detail
}  // namespace tenet::serde
