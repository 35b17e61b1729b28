#include <tenet/serde/provider.h>

#include "base/failure.h"

namespace tenet::serde {

Result<RegisteredSchema> SchemaProvider::add(std::string_view subject, const api::Content& content,
                                             const Matching& matching) {
  return by_content(subject, content, matching);
}

Result<RegisteredSchema> SchemaProvider::by_guid(const Guid& /*guid*/) {
  return fail(Code::schema_not_found, "This schema provider knows no GUIDs");
}

Result<RegisteredSchema> SchemaProvider::latest_with_metadata(std::string_view /*subject*/,
                                                              const Properties& /*properties*/) {
  return fail(Code::schema_not_found, "This schema provider knows no metadata");
}

Result<std::vector<std::string>> SchemaProvider::subjects_of(int32_t id, std::string_view subject) {
  TENET_ASSIGN(const RegisteredSchema schema, by_id(id, subject));
  return std::vector{schema.subject};
}

Result<std::vector<std::string>> SchemaProvider::associated_subjects(std::string_view /*topic*/,
                                                                     std::string_view /*type*/,
                                                                     std::string_view /*cluster*/) {
  return {};
}

namespace {

class RegistryProvider final : public SchemaProvider {
 public:
  explicit RegistryProvider(Client client) : client_(std::move(client)) {}

  Result<RegisteredSchema> by_id(int32_t id, std::string_view subject) override {
    return client_.schema_by_id(id, subject);
  }
  Result<RegisteredSchema> by_guid(const Guid& guid) override {
    return client_.schema_by_guid(guid);
  }
  // Old records may refer to a version that has been soft-deleted since.
  Result<RegisteredSchema> by_version(std::string_view subject, int32_t version) override {
    return client_.schema_by_version(
        subject, version,
        {.deleted = version == latest_version ? Deleted::hidden : Deleted::included});
  }
  Result<RegisteredSchema> by_content(std::string_view subject, const api::Content& content,
                                      const Matching& matching) override {
    return client_.look_up(subject, content, {.normalize = matching.normalize});
  }
  Result<RegisteredSchema> add(std::string_view subject, const api::Content& content,
                               const Matching& matching) override {
    return client_.register_schema(subject, content, {.normalize = matching.normalize});
  }
  Result<RegisteredSchema> latest_with_metadata(std::string_view subject,
                                                const Properties& properties) override {
    return client_.latest_with_metadata(subject, properties);
  }
  Result<std::vector<std::string>> subjects_of(int32_t id, std::string_view subject) override {
    return client_.subjects_of(id, subject, Deleted::included);
  }
  Result<std::vector<std::string>> associated_subjects(std::string_view topic,
                                                       std::string_view type,
                                                       std::string_view cluster) override {
    auto subjects = client_.associated_subjects(topic, type, cluster);
    // Older registries have no such route.
    if (!subjects && http_status(subjects.error().code) == 404) return {};
    return subjects;
  }

 private:
  Client client_;
};

}  // namespace

std::shared_ptr<SchemaProvider> registry_provider(Client client) {
  return std::make_shared<RegistryProvider>(std::move(client));
}

}  // namespace tenet::serde
