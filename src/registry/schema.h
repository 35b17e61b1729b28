// A stored schema: a few bytes that are always in memory, and a body that is loaded on first use.
#pragma once

#include <atomic>
#include <chrono>
#include <memory>

#include "api/content.h"
#include "base/ref.h"
#include "registry/subject_name.h"

namespace tenet::registry {

using Timestamp = std::chrono::sys_time<std::chrono::milliseconds>;

// A schema's content as the JSON object that replies copy from and the store keeps. It is the only
// copy of the text. Equal content gives equal bytes.
class Body : public Counted<Body> {
 public:
  Body(const api::Attributes& attributes, std::string_view canonical_text);
  static Result<Ref<Body>> from_json(std::string json);

  [[nodiscard]] const std::string& json() const { return json_; }
  [[nodiscard]] std::string_view members() const { return {json_.data() + 1, json_.size() - 2}; }
  [[nodiscard]] const api::Attributes& attributes() const { return *attributes_; }
  [[nodiscard]] std::string text() const;
  // The text as a JSON string.
  [[nodiscard]] std::string_view quoted_text() const { return members().substr(text_at_); }

  // About what copying the attributes costs.
  [[nodiscard]] size_t attribute_bytes() const { return text_at_; }

  // Names this object in the keys of facts: never reused within a process.
  [[nodiscard]] uint64_t serial() const { return serial_; }

 private:
  explicit Body(std::string json);
  void keep(const api::Attributes& attributes);

  std::string json_;
  std::shared_ptr<const api::Attributes> attributes_;
  uint64_t serial_;
  size_t text_at_ = 0;
};

// IDs are issued per context.
struct SchemaKey {
  SubjectName context;
  int32_t id = 0;

  auto operator<=>(const SchemaKey&) const = default;
};

struct VersionName {
  SubjectName subject;
  int32_t number = 0;

  auto operator<=>(const VersionName&) const = default;
};

// What can be known of a schema's content without its body.
struct Outline {
  Guid guid;
  // A digest of the whole content and, once stored, of the meanings of the schemas it refers to.
  // The GUID is no such thing: it collides easily, and knows a reference only by subject and
  // version.
  uint64_t meaning = 0;
  // Equal for schemas that differ only in what a lookup ignores; see `shape_of`.
  uint32_t shape = 0;
  Format format = Format::avro;
};

// A hash that ignores order and punctuation, and the `confluent:version` property. It narrows a
// lookup to a few versions without parsing any. It is stored, and is never zero.
uint32_t shape_of(const api::Attributes& attributes, std::string_view canonical_text);

// `Outline::meaning`, of a body alone and then with each of its targets in turn. It is stored.
uint64_t meaning_of(const Body& body);
uint64_t meaning_with(uint64_t so_far, uint64_t target);

class Schema : public Counted<Schema> {
 public:
  Schema(SchemaKey key, Outline outline, const std::vector<Reference>& references,
         const Ref<Body>& body = nullptr);
  ~Schema();
  Schema(const Schema&) = delete;
  Schema& operator=(const Schema&) = delete;

  [[nodiscard]] const SchemaKey& key() const { return key_; }
  [[nodiscard]] int32_t id() const { return key_.id; }
  [[nodiscard]] const Outline& outline() const { return outline_; }
  // The versions it refers to, with their subjects qualified.
  [[nodiscard]] std::span<const VersionName> targets() const;

  // Null until some thread has filled it. It then lives as long as this object.
  [[nodiscard]] const Body* body() const { return body_.load(std::memory_order_acquire); }
  const Body& fill(const Ref<Body>& body) const;

 private:
  Outline outline_;
  SchemaKey key_;
  std::unique_ptr<const std::vector<VersionName>> targets_;
  mutable std::atomic<const Body*> body_ = nullptr;
};

}  // namespace tenet::registry
