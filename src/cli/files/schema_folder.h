// Schema files and the references between them. Files are read when they are first needed.
#pragma once

#include <filesystem>
#include <map>
#include <span>

#include "cli/files/manifest.h"
#include "cli/files/schema_file.h"
#include "cli/files/walk.h"

namespace tenet::cli {

struct LocalSchema;

// What meets one need of a file. With neither a file nor a subject, nothing was found.
struct Link {
  std::string name;
  const LocalSchema* file = nullptr;
  Manifest::Target registered;  // If the manifest gives one.
};

struct LocalSchema {
  std::string path;  // As messages show it.
  std::filesystem::path absolute;
  SchemaFile content;
  std::vector<std::string> subjects;  // At least one. References use the first.
  bool is_in_manifest = false;
  bool is_in_tree = false;  // Of a manifest, whether that names it or not.
  std::optional<api::Level> level;
  std::vector<Link> links;
  // Why it cannot be used, in a sentence that names it. Files that refer to it have one too.
  std::optional<Error> problem;
};

// Dependencies before their users, each name once. Fails if a name stands for two schemas, since a
// registry would take the first for both.
Result<std::vector<const Link*>> closure_of(const LocalSchema& schema);

// What it returns lives as long as it does, also if it is moved.
class SchemaFolder {
 public:
  // A whole tree. References do not lead out of it.
  static Result<SchemaFolder> open(const std::filesystem::path& folder);
  // What is around one file: the tree of the nearest manifest above it or else its own folder,
  // the trees of `includes`, and whatever a relative path leads to.
  static Result<SchemaFolder> around(const std::filesystem::path& file,
                                     std::span<const std::string> includes);

  // Every schema of the tree, dependencies first. `skipped` gains the JSON files that are none.
  Result<std::vector<const LocalSchema*>> all(std::vector<std::string>& skipped);
  // The file of `around`, with its content taken from `source`. Fails on its `problem`.
  Result<const LocalSchema*> one(const std::string& source, std::optional<Format> format);

  // Empty, or a sentence about the needs that nothing meets. It starts with a line feed.
  [[nodiscard]] std::string remark_on_unmet(const LocalSchema& schema) const;

 private:
  enum class Stage { read, linking, linked };
  struct Node {
    LocalSchema schema;
    Stage stage = Stage::read;
  };
  struct Tree {
    std::filesystem::path folder;
    Depth depth;
  };

  static Result<SchemaFolder> at(const std::filesystem::path& folder, Depth depth);
  Status list_files();
  Node& load(const std::filesystem::path& absolute);
  void read(LocalSchema& schema, const std::string& source, std::optional<Format> format) const;
  [[nodiscard]] std::string default_subject(const LocalSchema& schema) const;
  [[nodiscard]] std::string shown(const std::filesystem::path& absolute) const;

  void link(Node& node, std::vector<Node*>& trail);
  Status follow(Node& node, const Need& need, std::vector<Node*>& trail);
  Result<Node*> find(const LocalSchema& user, const Need& need);
  Node* find_at(const std::filesystem::path& folder, const std::filesystem::path& relative);
  Node* find_import(const LocalSchema& user, const std::string& path);
  Result<Node*> find_definition(const LocalSchema& user, const std::string& name);
  Status index();

  std::filesystem::path given_root_;
  std::filesystem::path root_;
  std::filesystem::path focus_;  // The file of `around`; empty for a whole tree.
  Manifest manifest_;
  std::vector<Tree> trees_;
  std::vector<std::filesystem::path> import_roots_;

  std::optional<std::vector<std::string>> listed_;  // Absolute, and sorted.
  std::map<std::string, Node> nodes_;               // By absolute path.
  bool is_indexed_ = false;
  std::multimap<std::pair<Format, std::string>, Node*> definitions_;
  std::map<std::string, Node*> by_subject_;
  std::vector<const LocalSchema*> linked_;
};

}  // namespace tenet::cli
