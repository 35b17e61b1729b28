// Finding and reading the files. folder_links.cpp ties them together.
#include "cli/files/schema_folder.h"

#include <algorithm>

#include "base/limits.h"
#include "base/text.h"
#include "cli/input.h"

namespace tenet::cli {
namespace {

namespace fs = std::filesystem;

// With no `..` and no final slash.
fs::path tidy_absolute(const fs::path& path) {
  std::error_code error;
  const fs::path tidy = fs::absolute(path, error).lexically_normal();
  return tidy.has_filename() ? tidy : tidy.parent_path();
}

// Empty if `path` is not inside `folder`.
fs::path inside(const fs::path& path, const fs::path& folder) {
  fs::path relative = path.lexically_relative(folder);
  return relative.empty() || *relative.begin() == ".." ? fs::path() : relative;
}

void refuse_shared_subjects(std::span<LocalSchema* const> schemas) {
  std::map<std::string_view, LocalSchema*> owners;
  for (LocalSchema* schema : schemas) {
    for (const std::string& subject : schema->subjects) {
      const auto [owner, is_new] = owners.try_emplace(subject, schema);
      if (is_new || schema->problem) continue;
      schema->problem =
          Error{Code::conflict,
                fmt::format("{}: the subject '{}' is already that of {}. Rename a file, or give it "
                            "another subject in {}",
                            schema->path, subject, owner->second->path, Manifest::file_name)};
    }
  }
}

// Passing over it would give its files other subjects and levels than it says.
Status refuse_stray_manifest(const LocalSchema& file) {
  const std::string name = file.absolute.filename();
  if (file.is_in_manifest || !equals_ignoring_case(name, Manifest::file_name)) return {};
  if (name == Manifest::file_name) {
    return fail(Code::bad_request,
                "{} is the manifest of another folder. Run the command on that folder, or put it "
                "under \"exclude\" in a {} at the top",
                file.path, name);
  }
  if (!file.content.is_other_json) return {};
  return fail(Code::bad_request, "{} is no schema. If it is a manifest, name it {}", file.path,
              Manifest::file_name);
}

}  // namespace

Result<SchemaFolder> SchemaFolder::at(const fs::path& folder, Depth depth) {
  SchemaFolder made;
  made.given_root_ = folder;
  made.root_ = tidy_absolute(folder);
  TENET_ASSIGN(made.manifest_, Manifest::of(folder));
  made.trees_.push_back({made.root_, depth});
  for (const std::string& inner : made.manifest_.import_roots) {
    made.import_roots_.push_back(tidy_absolute(made.root_ / inner));
  }
  return made;
}

Result<SchemaFolder> SchemaFolder::open(const fs::path& folder) {
  std::error_code error;
  if (!fs::is_directory(folder, error)) {
    return fail(Code::io_failed, "Cannot read the folder {}: {}", folder.string(),
                error ? error.message() : "it is a file");
  }
  TENET_ASSIGN(SchemaFolder made, at(folder, Depth::whole_tree));
  made.import_roots_.push_back(made.root_);
  return made;
}

Result<SchemaFolder> SchemaFolder::around(const fs::path& file,
                                          std::span<const std::string> includes) {
  const fs::path focus = tidy_absolute(file);
  const fs::path own = file.has_parent_path() ? file.parent_path() : ".";
  Tree tree{own, Depth::one_folder};
  fs::path up = own;
  std::error_code error;
  for (fs::path folder = focus; folder.has_relative_path(); up /= "..") {
    folder = folder.parent_path();
    const fs::path manifest = folder / Manifest::file_name;
    if (manifest == focus || !fs::exists(manifest, error)) continue;
    tree = {up.lexically_normal(), Depth::whole_tree};
    break;
  }
  TENET_ASSIGN(SchemaFolder made, at(tree.folder, tree.depth));
  made.focus_ = focus;
  for (const std::string& folder : includes) {
    made.trees_.push_back({tidy_absolute(folder), Depth::whole_tree});
    made.import_roots_.push_back(tidy_absolute(folder));
  }
  return made;
}

Status SchemaFolder::list_files() {
  if (listed_) return {};
  std::vector<std::string> listed;
  for (const auto& [folder, depth] : trees_) {
    TENET_ASSIGN(const std::vector<fs::path> found, find_schema_files(folder, manifest_, depth));
    for (const fs::path& path : found) listed.push_back(folder / path);
  }
  for (const auto& [path, unused] : manifest_.files) listed.push_back(tidy_absolute(root_ / path));
  std::ranges::sort(listed);
  listed.erase(std::ranges::unique(listed).begin(), listed.end());
  listed_ = std::move(listed);
  return {};
}

std::string SchemaFolder::shown(const fs::path& absolute) const {
  return (given_root_ / absolute.lexically_relative(root_)).lexically_normal();
}

std::string SchemaFolder::default_subject(const LocalSchema& schema) const {
  if (schema.content.format != Format::protobuf) return schema.absolute.stem();
  for (const fs::path& root : import_roots_) {
    if (const fs::path path = inside(schema.absolute, root); !path.empty()) return path;
  }
  const fs::path path = inside(schema.absolute, root_);
  return path.empty() ? schema.absolute.filename() : path;
}

void SchemaFolder::read(LocalSchema& schema, const std::string& source,
                        std::optional<Format> format) const {
  schema.path = input_name(source);
  schema.level = manifest_.level;
  schema.is_in_tree = trees_.front().depth == Depth::whole_tree;
  const auto entry = manifest_.files.find(schema.absolute.lexically_relative(root_));
  if (entry != manifest_.files.end()) {
    schema.is_in_manifest = true;
    schema.subjects = entry->second.subjects;
    if (entry->second.level) schema.level = entry->second.level;
    if (!format) format = entry->second.format;
  }
  const std::string name = schema.absolute.filename();
  schema.content.format = format_by_extension(name).value_or(Format::json);
  Result<std::string> text = read_text(source, Limits().request_bytes);
  if (!text) {
    schema.problem = text.error();
  } else if (Result<SchemaFile> content = parse_schema_file(name, std::move(*text), format)) {
    schema.content = std::move(*content);
  } else {
    const auto& [code, cause] = content.error();
    schema.problem = Error{code, fmt::format("{}: {}", schema.path, cause)};
  }
  if (schema.subjects.empty()) schema.subjects = {default_subject(schema)};
  for (std::string& subject : schema.subjects) subject = manifest_.qualified(subject);
}

SchemaFolder::Node& SchemaFolder::load(const fs::path& absolute) {
  const auto [found, is_new] = nodes_.try_emplace(absolute);
  LocalSchema& schema = found->second.schema;
  if (is_new) {
    schema.absolute = absolute;
    read(schema, shown(absolute), std::nullopt);
  }
  return found->second;
}

Result<std::vector<const LocalSchema*>> SchemaFolder::all(std::vector<std::string>& skipped) {
  TENET_TRY(list_files());
  const auto is_schema = [](const LocalSchema& schema) {
    return !schema.content.is_other_json || schema.is_in_manifest;
  };
  std::vector<LocalSchema*> schemas;
  for (const std::string& path : *listed_) {
    LocalSchema& schema = load(path).schema;
    TENET_TRY(refuse_stray_manifest(schema));
    if (!is_valid_utf8(path.substr(std::min(root_.native().size(), path.size())))) {
      schema.problem = Error{Code::invalid_subject, schema.path + ": its name is not UTF-8"};
    }
    if (is_schema(schema)) schemas.push_back(&schema);
  }
  refuse_shared_subjects(schemas);
  std::vector<Node*> trail;
  for (auto& [path, node] : nodes_) {
    if (is_schema(node.schema)) link(node, trail);
  }
  // What a schema refers to is a schema, whatever it looks like.
  for (const auto& [path, node] : nodes_) {
    if (node.stage != Stage::linked) skipped.push_back(node.schema.path);
  }
  return linked_;
}

Result<const LocalSchema*> SchemaFolder::one(const std::string& source,
                                             std::optional<Format> format) {
  Node& node = nodes_[focus_];
  node.schema.absolute = focus_;
  read(node.schema, source, format);
  std::vector<Node*> trail;
  link(node, trail);
  // The first is the cause of the others.
  for (const LocalSchema* schema : linked_) {
    if (schema->problem) return Failure(*schema->problem);
  }
  return &node.schema;
}

}  // namespace tenet::cli
