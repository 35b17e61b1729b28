// A subject's versions, as the commands choose, fetch and print them.
#pragma once

#include "api/lifecycle.h"
#include "cli/registry_options.h"

namespace tenet::cli {

struct VersionView {
  std::string subject;
  int32_t version = 0;
  int32_t id = 0;
  std::string name;
  std::string comment;
  api::SchemaState state = api::SchemaState::active;  // The stricter of its own and its subject's.
  api::SchemaState own_state = api::SchemaState::active;
  std::string message;
  std::string author;
  int64_t time_ms = 0;
  bool deleted = false;
};

constexpr auto members_of(api::Of<VersionView>) {
  using api::Member;
  return std::tuple{Member{"subject", &VersionView::subject},
                    Member{"version", &VersionView::version},
                    Member{"id", &VersionView::id},
                    Member{"name", &VersionView::name},
                    Member{"comment", &VersionView::comment},
                    Member{"state", &VersionView::state},
                    Member{"ownState", &VersionView::own_state},
                    Member{"message", &VersionView::message},
                    Member{"author", &VersionView::author},
                    Member{"time", &VersionView::time_ms},
                    Member{"deleted", &VersionView::deleted}};
}

struct SubjectView {
  json::Value reply;  // With the versions of every page, oldest first.
  std::vector<VersionView> versions;

  enum class Deleted { hidden, shown };
  // With `newest`, only that many versions.
  static Result<SubjectView> fetch(const Registry& registry, const std::string& subject,
                                   Deleted deleted, std::optional<int> newest = std::nullopt);

  // The subject's state, level and mode, and a table of its versions.
  [[nodiscard]] std::string text() const;
};

client::Request subject_request(const char* method, std::string_view subject);
client::Request version_request(const char* method, std::string_view subject, int32_t version);

// The registry's advice names query parameters, where a command has flags.
Error in_terms_of_flags(Error error);

// "deleted" beats the state. A version with no name goes by its number.
std::string state_text(api::SchemaState state, bool deleted);
std::string name_text(const std::string& name, int32_t version);

class VersionOptions {
 public:
  // Declares --version and --version-name.
  VersionOptions(Options& options, const std::string& help);
  VersionOptions(const VersionOptions&) = delete;
  VersionOptions& operator=(const VersionOptions&) = delete;

  [[nodiscard]] bool is_given() const { return !version_.empty() || !name_.empty(); }
  [[nodiscard]] bool is_latest() const { return version_ == "latest" && name_.empty(); }
  // Asks the registry what `latest` or a name stands for, so that it cannot change under a prompt.
  [[nodiscard]] Result<int32_t> number(const Registry& registry, const std::string& subject) const;

 private:
  std::string version_;
  std::string name_;
};

}  // namespace tenet::cli
