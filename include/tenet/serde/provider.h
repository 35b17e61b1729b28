// Where serializers and deserializers get their schemas: a registry, memory or a directory.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include <tenet/client.h>

namespace tenet::serde {

// When two schemas count as the same.
struct Matching {
  bool normalize = false;
  // For providers that cannot parse schemas. Without it they compare text, ignoring white space.
  std::function<bool(const api::Content& candidate)> is_equivalent;
};

// An implementation must be safe on any thread, and need not cache.
class SchemaProvider {
 public:
  virtual ~SchemaProvider() = default;

  // `subject` may be empty. It says in which context to look, not who must hold the ID.
  virtual Result<RegisteredSchema> by_id(int32_t id, std::string_view subject) = 0;
  // `version` may be `latest_version`.
  virtual Result<RegisteredSchema> by_version(std::string_view subject, int32_t version) = 0;
  virtual Result<RegisteredSchema> by_content(std::string_view subject, const api::Content& content,
                                              const Matching& matching) = 0;

  // Registers the schema unless the subject holds it. By default it only looks it up.
  virtual Result<RegisteredSchema> add(std::string_view subject, const api::Content& content,
                                       const Matching& matching);
  // By default these two find nothing.
  virtual Result<RegisteredSchema> by_guid(const Guid& guid);
  virtual Result<RegisteredSchema> latest_with_metadata(std::string_view subject,
                                                        const Properties& properties);
  // The subjects that hold an ID. By default, the one that `by_id` names.
  virtual Result<std::vector<std::string>> subjects_of(int32_t id, std::string_view subject);
  // As `Client::associated_subjects`. By default there are none.
  virtual Result<std::vector<std::string>> associated_subjects(std::string_view topic,
                                                               std::string_view type,
                                                               std::string_view cluster);
};

std::shared_ptr<SchemaProvider> registry_provider(Client client);

// Starts with `schemas`, each of which needs a subject, a version and an ID, and takes new ones
// without checking their compatibility.
Result<std::shared_ptr<SchemaProvider>> memory_provider(std::vector<RegisteredSchema> schemas = {});

// Reads, once, the files named `<subject>_v<version>_<id>` with the ending .avsc, .json or .proto.
// It takes no new schemas.
Result<std::shared_ptr<SchemaProvider>> directory_provider(const std::filesystem::path& folder);

}  // namespace tenet::serde
