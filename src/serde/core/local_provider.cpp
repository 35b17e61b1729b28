// The providers that need no registry.
#include <algorithm>
#include <cctype>
#include <fstream>
#include <mutex>
#include <ranges>

#include <tenet/serde/provider.h>

#include "api/content.h"
#include "json/parse.h"

namespace tenet::serde {
namespace {

namespace fs = std::filesystem;

// Without the white space that carries no meaning.
std::string compact_text(const api::Content& content) {
  if (const auto value = json::parse(content.text, {.comments = true}))
    return json::to_text(*value);
  const auto is_word = [](unsigned char c) { return std::isalnum(c) != 0 || c == '_'; };
  std::string text;
  char quote = 0;
  bool spaced = false;
  bool escaped = false;
  for (const char c : without_byte_order_mark(content.text)) {
    if (quote == 0 && std::isspace(static_cast<unsigned char>(c)) != 0) {
      spaced = !text.empty();
      continue;
    }
    if (std::exchange(spaced, false) && is_word(text.back()) && is_word(c)) text += ' ';
    if (quote == 0) {
      if (c == '"' || c == '\'') quote = c;
    } else if (!std::exchange(escaped, false)) {
      escaped = c == '\\';
      if (c == quote) quote = 0;
    }
    text += c;
  }
  return text;
}

class LocalProvider final : public SchemaProvider {
 public:
  enum class Growth { fixed, open };

  explicit LocalProvider(Growth growth) : growth_(growth) {}

  Status insert(RegisteredSchema schema) {
    if (schema.subject.empty() || schema.version.value_or(0) < 1 || schema.id.value_or(-1) < 0) {
      return fail(Code::invalid_setting, "A schema needs a subject, a version from 1 and an ID");
    }
    const std::string text = compact_text(schema.content);
    if (!schema.guid) schema.guid = api::guid_of(schema.content.attributes, text);
    const std::lock_guard lock(mutex_);
    if (const auto holder = ids_.find(*schema.id);
        holder != ids_.end() && (holder->second->content.attributes != schema.content.attributes ||
                                 compact_text(holder->second->content) != text)) {
      return fail(Code::invalid_setting, "The ID {} is given to two different schemas", *schema.id);
    }
    const auto [place, is_new] = subjects_[schema.subject].try_emplace(*schema.version, schema);
    if (!is_new) {
      return fail(Code::invalid_setting, "Version {} of '{}' is given twice", *schema.version,
                  excerpt(schema.subject));
    }
    ids_.emplace(*schema.id, &place->second);
    guids_.emplace(*schema.guid, &place->second);
    return {};
  }

  Result<RegisteredSchema> by_id(int32_t id, std::string_view subject) override {
    const std::lock_guard lock(mutex_);
    const RegisteredSchema* found = nullptr;
    for (auto [holder, end] = ids_.equal_range(id); holder != end; ++holder) {
      if (found == nullptr || holder->second->subject == subject) found = holder->second;
    }
    if (found == nullptr) return fail(Code::schema_not_found, "Schema {} not found", id);
    return *found;
  }

  Result<RegisteredSchema> by_guid(const Guid& guid) override {
    const std::lock_guard lock(mutex_);
    const auto found = guids_.find(guid);
    if (found == guids_.end()) return fail(Code::schema_not_found, "Schema not found");
    return *found->second;
  }

  Result<RegisteredSchema> by_version(std::string_view subject, int32_t version) override {
    auto found = newest(subject, [&](const RegisteredSchema& schema) {
      return version == latest_version || schema.version == version;
    });
    if (found || found.error().code == Code::subject_not_found) return found;
    return fail(Code::version_not_found, "Version {} not found.", version);
  }

  Result<RegisteredSchema> by_content(std::string_view subject, const api::Content& content,
                                      const Matching& matching) override {
    const std::string text = compact_text(content);
    return newest(subject, [&](const RegisteredSchema& schema) {
      const api::Attributes& held = schema.content.attributes;
      const api::Attributes& wanted = content.attributes;
      // As in a registry, absent metadata and rules are inherited.
      return held.format == wanted.format && held.references == wanted.references &&
             (!wanted.metadata || held.metadata == wanted.metadata) &&
             (!wanted.rule_set || held.rule_set == wanted.rule_set) &&
             (compact_text(schema.content) == text ||
              (matching.is_equivalent && matching.is_equivalent(schema.content)));
    });
  }

  Result<RegisteredSchema> latest_with_metadata(std::string_view subject,
                                                const Properties& properties) override {
    return newest(subject, [&](const RegisteredSchema& schema) {
      return std::ranges::all_of(properties, [&](const auto& pair) {
        return api::property_of(schema.content.attributes.metadata, pair.first) == pair.second;
      });
    });
  }

  Result<std::vector<std::string>> subjects_of(int32_t id, std::string_view /*subject*/) override {
    const std::lock_guard lock(mutex_);
    std::set<std::string> subjects;
    for (auto [holder, end] = ids_.equal_range(id); holder != end; ++holder) {
      subjects.insert(holder->second->subject);
    }
    return std::vector(subjects.begin(), subjects.end());
  }

  Result<RegisteredSchema> add(std::string_view subject, const api::Content& content,
                               const Matching& matching) override {
    const std::lock_guard lock(mutex_);
    auto held = by_content(subject, content, matching);
    if (held || growth_ == Growth::fixed) return held;
    const auto latest = by_version(subject, latest_version);
    const int32_t highest_version = latest ? *latest->version : 0;
    const int32_t highest_id = ids_.empty() ? 0 : ids_.rbegin()->first;
    if (std::max(highest_version, highest_id) == INT32_MAX) {
      return fail(Code::not_permitted, "No ID or version number is left");
    }
    const Guid guid = api::guid_of(content.attributes, compact_text(content));
    RegisteredSchema schema{std::string(subject), highest_version + 1, highest_id + 1, guid,
                            content};
    // A GUID leaves out the format.
    const auto same = by_guid(guid);
    if (same && same->content.attributes == content.attributes) schema.id = same->id;
    TENET_TRY(insert(schema));
    return schema;
  }

 private:
  Result<RegisteredSchema> newest(std::string_view subject,
                                  const std::function<bool(const RegisteredSchema&)>& fits) {
    const std::lock_guard lock(mutex_);
    const auto found = subjects_.find(subject);
    if (found == subjects_.end()) {
      return fail(Code::subject_not_found, "Subject '{}' not found.", excerpt(subject));
    }
    for (const auto& [version, schema] : std::views::reverse(found->second)) {
      if (fits(schema)) return schema;
    }
    return fail(Code::schema_not_found, "Schema not found");
  }

  const Growth growth_;
  std::recursive_mutex mutex_;  // Comparing schemas asks this provider for their references.
  std::map<std::string, std::map<int32_t, RegisteredSchema>, std::less<>> subjects_;
  std::multimap<int32_t, const RegisteredSchema*> ids_;
  std::map<Guid, const RegisteredSchema*> guids_;
};

std::optional<Format> format_of(const fs::path& file) {
  if (file.extension() == ".avsc") return Format::avro;
  if (file.extension() == ".json") return Format::json;
  if (file.extension() == ".proto") return Format::protobuf;
  return std::nullopt;
}

// Takes `<lead><number>` off the end of a name.
std::optional<int32_t> take_number(std::string& name, std::string_view lead) {
  const size_t at = name.rfind(lead);
  if (at == std::string::npos) return std::nullopt;
  const auto number = parse_integer<int32_t>(std::string_view(name).substr(at + lead.size()));
  name.resize(at);
  return number;
}

Status load_file(const fs::path& file, Format format, LocalProvider& provider) {
  RegisteredSchema schema{.subject = file.stem().string(), .content = {{.format = format}}};
  schema.id = take_number(schema.subject, "_");
  schema.version = take_number(schema.subject, "_v");
  if (!schema.id || !schema.version) {
    return fail(Code::invalid_setting, "its name must be SUBJECT_vVERSION_ID");
  }
  std::error_code error;
  const uintmax_t size = fs::file_size(file, error);
  if (!error && size > Limits().schema_bytes) {
    return fail(Code::schema_too_large, "it is longer than {} bytes", Limits().schema_bytes);
  }
  if (!error) schema.content.text.resize(size);
  std::string& text = schema.content.text;
  if (error || !std::ifstream(file, std::ios::binary).read(text.data(), std::ssize(text))) {
    return fail(Code::io_failed, "it cannot be read");
  }
  return provider.insert(std::move(schema));
}

}  // namespace

Result<std::shared_ptr<SchemaProvider>> memory_provider(std::vector<RegisteredSchema> schemas) {
  auto provider = std::make_shared<LocalProvider>(LocalProvider::Growth::open);
  for (RegisteredSchema& schema : schemas) TENET_TRY(provider->insert(std::move(schema)));
  return provider;
}

Result<std::shared_ptr<SchemaProvider>> directory_provider(const fs::path& folder) {
  std::error_code error;
  std::set<fs::path> files;
  for (fs::directory_iterator entry(folder, error); !error && entry != fs::directory_iterator();
       entry.increment(error)) {
    if (format_of(entry->path())) files.insert(entry->path());
  }
  if (error) return fail(Code::io_failed, "Cannot list {}: {}", folder.string(), error.message());
  auto provider = std::make_shared<LocalProvider>(LocalProvider::Growth::fixed);
  for (const fs::path& file : files) {
    if (const Status loaded = load_file(file, *format_of(file), *provider); !loaded) {
      return fail(loaded.error().code, "{}: {}", file.string(), loaded.error().message);
    }
  }
  return provider;
}

}  // namespace tenet::serde
