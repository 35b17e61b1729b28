// The REST API of a schema registry, one call per route. Nothing is cached.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <tenet/config.h>
#include <tenet/properties.h>
#include <tenet/result.h>
#include <tenet/schema.h>

namespace tenet {

namespace client {
class Transport;
}

enum class Deleted { hidden, included };
enum class Deletion { soft, permanent };
// Whether a scope with no config or mode of its own answers with the one that applies to it.
enum class Inherited { no, yes };

struct SubjectVersion {
  std::string subject;
  int32_t version = 0;

  bool operator==(const SubjectVersion&) const = default;
};

struct Page {
  int32_t offset = 0;
  std::optional<int32_t> limit;
};

struct ListOptions {
  std::optional<std::string> subject_prefix;
  Deleted deleted = Deleted::hidden;
  bool latest_only = false;  // Only for `Client::schemas`.
  Page page;
};

struct GetOptions {
  std::string
      format;  // "resolved", "serialized" or "ignore_extensions"; empty for the stored text.
  Deleted deleted = Deleted::hidden;
};

struct RegisterOptions {
  bool normalize = false;
  bool force = false;  // Skips the compatibility check.
  // For a subject in IMPORT mode.
  std::optional<int32_t> id;
  std::optional<int32_t> version;
};

struct LookupOptions {
  bool normalize = false;
  Deleted deleted = Deleted::hidden;
};

struct CompatibilityOptions {
  std::optional<int32_t> version;  // Absent for the versions that the subject's level selects.
  bool normalize = false;
};

struct Verdict {
  bool compatible = false;
  std::vector<std::string> messages;
};

// Safe on any thread. Copies share their connections. A refusal keeps the registry's error code and
// message, also if `Code` has no name for it.
class Client {
 public:
  // Checks the settings, and sends nothing.
  static Result<Client> create(const Properties& properties);

  Result<std::vector<Format>> formats() const;
  Result<std::vector<std::string>> contexts() const;
  Result<std::vector<std::string>> subjects(const ListOptions& options = {}) const;
  Result<std::vector<RegisteredSchema>> schemas(const ListOptions& options = {}) const;
  Result<std::vector<int32_t>> versions(std::string_view subject,
                                        Deleted deleted = Deleted::hidden) const;

  // IDs belong to a context, which `subject` selects.
  Result<RegisteredSchema> schema_by_id(int32_t id, std::string_view subject = {},
                                        const GetOptions& options = {}) const;
  Result<RegisteredSchema> schema_by_guid(const Guid& guid, const GetOptions& options = {}) const;
  Result<RegisteredSchema> schema_by_version(std::string_view subject, int32_t version,
                                             const GetOptions& options = {}) const;
  Result<std::string> schema_text(std::string_view subject, int32_t version,
                                  const GetOptions& options = {}) const;
  // The highest version whose metadata has all of these properties.
  Result<RegisteredSchema> latest_with_metadata(std::string_view subject,
                                                const Properties& properties,
                                                const GetOptions& options = {}) const;
  Result<RegisteredSchema> look_up(std::string_view subject, const api::Content& content,
                                   const LookupOptions& options = {}) const;

  Result<std::vector<std::string>> subjects_of(int32_t id, std::string_view subject = {},
                                               Deleted deleted = Deleted::hidden) const;
  Result<std::vector<SubjectVersion>> versions_of(int32_t id, std::string_view subject = {},
                                                  Deleted deleted = Deleted::hidden) const;
  // The IDs of the schemas that refer to this version.
  Result<std::vector<int32_t>> referenced_by(std::string_view subject, int32_t version,
                                             const Page& page = {}) const;

  Result<RegisteredSchema> register_schema(std::string_view subject, const api::Content& content,
                                           const RegisterOptions& options = {}) const;
  Result<Verdict> check_compatibility(std::string_view subject, const api::Content& content,
                                      const CompatibilityOptions& options = {}) const;

  // These return the numbers of the deleted versions.
  Result<std::vector<int32_t>> delete_subject(std::string_view subject,
                                              Deletion deletion = Deletion::soft) const;
  Result<int32_t> delete_version(std::string_view subject, int32_t version,
                                 Deletion deletion = Deletion::soft) const;

  // An empty subject stands for the whole registry. The deletions return what was deleted.
  Result<api::Config> config(std::string_view subject = {},
                             Inherited inherited = Inherited::yes) const;
  // Members that `changes` leaves empty stay as they are.
  Status update_config(std::string_view subject, const api::Config& changes) const;
  Result<api::Config> delete_config(std::string_view subject) const;
  Result<api::Mode> mode(std::string_view subject = {}, Inherited inherited = Inherited::yes) const;
  struct ModeOptions {
    bool force;  // Enters IMPORT mode although the scope has schemas.
  };
  Status set_mode(std::string_view subject, api::Mode mode, ModeOptions options = {}) const;
  Result<api::Mode> delete_mode(std::string_view subject) const;

  // The subjects associated with a topic. `type` is "key" or "value"; "-" is any cluster.
  Result<std::vector<std::string>> associated_subjects(std::string_view topic,
                                                       std::string_view type,
                                                       std::string_view cluster = "-") const;

 private:
  explicit Client(std::shared_ptr<client::Transport> transport);

  std::shared_ptr<client::Transport> transport_;
};

}  // namespace tenet
