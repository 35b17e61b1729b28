// A schema file that a command is given, with the references that it needs.
#pragma once

#include "api/content.h"
#include "cli/files/schema_folder.h"
#include "cli/registry_options.h"

namespace tenet::cli {

struct SchemaInput {
  SchemaFolder folder;
  const LocalSchema* schema = nullptr;

  [[nodiscard]] Format format() const { return schema->content.format; }
  // Puts the file's name in front, and after it the references that were not found.
  [[nodiscard]] Failure refusal(const Error& cause) const;
};

struct FileOptions {
  // Declares --format and --include.
  explicit FileOptions(Options& options);
  FileOptions(const FileOptions&) = delete;
  FileOptions& operator=(const FileOptions&) = delete;

  // Reads `source`, and finds its references as if it were at `place`.
  [[nodiscard]] Result<SchemaInput> read(const std::string& source, const std::string& place) const;
  [[nodiscard]] Result<SchemaInput> read(const std::string& path) const { return read(path, path); }

  std::optional<Format> format;
  std::vector<std::string> includes;
};

// Under a manifest, the one that a plan would give. Otherwise an Avro type's name without its
// namespace comes before the file's.
std::string suggested_subject(const LocalSchema& schema);

class ReferenceOptions {
 public:
  // Declares --reference.
  explicit ReferenceOptions(Options& options);
  ReferenceOptions(const ReferenceOptions&) = delete;
  ReferenceOptions& operator=(const ReferenceOptions&) = delete;

  // The file as a version of `subject`, with each reference tied to a version in the registry.
  [[nodiscard]] Result<api::Content> content_of(const LocalSchema& schema,
                                                const std::string& subject,
                                                const Registry& registry) const;

 private:
  std::vector<Reference> given_;
};

// Confluent's body for registering, checking and looking up. It gains the members of `more`.
std::string schema_body(const api::Content& content, const api::StringMap<std::string>& more = {});

}  // namespace tenet::cli
