#include "cli/files/manifest.h"

#include <algorithm>

#include <fnmatch.h>

#include "api/config.h"
#include "api/content.h"
#include "cli/input.h"
#include "json/parse.h"
#include "registry/subject_name.h"

namespace tenet::api {

using cli::Manifest;

constexpr auto members_of(Of<Manifest::File>) {
  return std::tuple{Member{"subject", &Manifest::File::subjects},
                    Member{"compatibility", &Manifest::File::level},
                    Member{"format", &Manifest::File::format}};
}
constexpr auto members_of(Of<Manifest::Target>) {
  return std::tuple{Member{"subject", &Manifest::Target::subject},
                    Member{"version", &Manifest::Target::version}};
}
constexpr auto members_of(Of<Manifest>) {
  return std::tuple{
      Member{"context", &Manifest::context}, Member{"compatibility", &Manifest::level},
      Member{"exclude", &Manifest::exclude}, Member{"importRoots", &Manifest::import_roots},
      Member{"files", &Manifest::files},     Member{"references", &Manifest::references}};
}

}  // namespace tenet::api

namespace tenet::cli {
namespace {

template <class T>
Status refuse_unknown_keys(const json::Value& object, std::string_view place) {
  if (object.if_object() == nullptr) return {};
  std::vector<std::string_view> known;
  api::for_each_member<T>([&](const auto& member) { known.push_back(member.key); });
  for (const json::Member& member : *object.if_object()) {
    if (std::ranges::count(known, member.key) > 0) continue;
    return fail(Code::bad_request, "There is no key '{}'{}. The keys are {}", excerpt(member.key),
                place, api::to_json(known));
  }
  return {};
}

template <class T>
Status refuse_unknown_keys_under(const json::Value& root, std::string_view key) {
  const json::Value* entries = root.find(key);
  if (entries == nullptr || entries->if_object() == nullptr) return {};
  for (const auto& [name, entry] : *entries->if_object()) {
    TENET_TRY(refuse_unknown_keys<T>(entry, fmt::format(" for '{}'", excerpt(name))));
  }
  return {};
}

// One subject may be written without its list.
void list_subjects(json::Value& root) {
  json::Value* files = root.find("files");
  if (files == nullptr || files->if_object() == nullptr) return;
  for (json::Member& file : *files->if_object()) {
    json::Value* subject = file.value.find("subject");
    if (subject != nullptr && subject->if_string() != nullptr) *subject = json::Array(1, *subject);
  }
}

// As paths are compared: with forward slashes, and no `./` or final slash.
std::string tidy(std::string path) {
  std::ranges::replace(path, '\\', '/');
  path = std::filesystem::path(path).lexically_normal();
  if (path.ends_with('/')) path.pop_back();
  return path;
}

}  // namespace

Result<Manifest> Manifest::parse(std::string_view text) {
  TENET_ASSIGN(json::Value root, json::parse(text, {.comments = true}));
  TENET_TRY(refuse_unknown_keys<Manifest>(root, ""));
  TENET_TRY(refuse_unknown_keys_under<Manifest::File>(root, "files"));
  TENET_TRY(refuse_unknown_keys_under<Manifest::Target>(root, "references"));
  list_subjects(root);
  TENET_ASSIGN(Manifest manifest, api::read_as<Manifest>(root));
  if (!manifest.context.empty()) {
    TENET_ASSIGN(const auto context, registry::SubjectName::for_context(manifest.context));
    manifest.context = context.text();
  }
  for (const auto& [name, target] : manifest.references) {
    if (!target.subject.empty() && target.version >= 0) continue;
    return fail(Code::bad_request,
                "The reference '{}' needs a subject, and a version from 1 or none", excerpt(name));
  }
  for (std::string& pattern : manifest.exclude) pattern = tidy(pattern);
  for (auto& [path, file] : std::exchange(manifest.files, {})) {
    if (manifest.files.try_emplace(tidy(path), std::move(file)).second) continue;
    return fail(Code::bad_request, "The file '{}' is named twice", excerpt(path));
  }
  return manifest;
}

Result<Manifest> Manifest::of(const std::filesystem::path& folder) {
  const std::string path = (folder / file_name).lexically_normal();
  std::error_code error;
  if (!exists(std::filesystem::symlink_status(path, error))) return Manifest();
  TENET_ASSIGN(const std::string text, read_text(path));
  Result<Manifest> manifest = parse(text);
  if (manifest) return manifest;
  return fail(Code::bad_request, "{}: {}", path, manifest.error().message);
}

bool Manifest::excludes(const std::filesystem::path& path) const {
  return std::ranges::any_of(exclude, [&](const std::string& pattern) {
    const bool is_name = pattern.find('/') == std::string::npos;
    return fnmatch(pattern.c_str(), (is_name ? path.filename() : path).c_str(), 0) == 0;
  });
}

std::string Manifest::qualified(std::string_view subject) const {
  return std::string(registry::SubjectName(registry::SubjectName(context), subject).text());
}

}  // namespace tenet::cli
