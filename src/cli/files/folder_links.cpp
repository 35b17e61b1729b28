// Finding the file that meets each need, and putting files in the order of their references.
#include <algorithm>
#include <unordered_map>

#include "base/limits.h"
#include "base/percent.h"
#include "cli/files/schema_folder.h"
#include "protobuf/built_in.h"

namespace tenet::cli {
namespace {

namespace fs = std::filesystem;

class Closure {
 public:
  Status add_links_of(const LocalSchema& schema) {
    for (const Link& link : schema.links) {
      if (link.file == nullptr) continue;
      const auto [first, is_new] = by_name_.try_emplace(link.name, link.file);
      if (is_new) {
        TENET_TRY(add_links_of(*link.file));
        links.push_back(&link);
      } else if (first->second != link.file &&
                 first->second->content.text != link.file->content.text) {
        return fail(Code::invalid_schema,
                    "among its references the name '{}' stands for both {} and {}, and a registry "
                    "keeps one schema for a name. Refer to them by different names",
                    link.name, first->second->path, link.file->path);
      }
    }
    return {};
  }

  std::vector<const Link*> links;

 private:
  std::unordered_map<std::string_view, const LocalSchema*> by_name_;
};

// Higher is better: the file that is about the name, then the one that is nearest.
auto merit(const LocalSchema& definer, const LocalSchema& user, const std::string& name) {
  const fs::path ours = user.absolute.parent_path();
  const fs::path theirs = definer.absolute.parent_path();
  const auto shared = std::distance(
      ours.begin(), std::mismatch(ours.begin(), ours.end(), theirs.begin(), theirs.end()).first);
  return std::tuple(definer.content.names.own == name, shared, ours == theirs);
}

}  // namespace

Result<std::vector<const Link*>> closure_of(const LocalSchema& schema) {
  Closure closure;
  TENET_TRY(closure.add_links_of(schema));
  return std::move(closure.links);
}

Status SchemaFolder::index() {
  if (is_indexed_) return {};
  TENET_TRY(list_files());
  is_indexed_ = true;
  for (const std::string& path : *listed_) {
    Node& node = load(path);
    const SchemaFile& content = node.schema.content;
    const Names& names = content.names;
    if (!names.own.empty()) definitions_.emplace(std::pair(content.format, names.own), &node);
    for (const std::string& name : names.inner) {
      definitions_.emplace(std::pair(content.format, name), &node);
    }
    for (const std::string& subject : node.schema.subjects) by_subject_.emplace(subject, &node);
  }
  return {};
}

Result<SchemaFolder::Node*> SchemaFolder::find_definition(const LocalSchema& user,
                                                          const std::string& name) {
  TENET_TRY(index());
  Node* best = nullptr;
  const Node* rival = nullptr;
  const auto [first, last] = definitions_.equal_range({user.content.format, name});
  for (const auto& [key, node] : std::ranges::subrange(first, last)) {
    // Another version of the same schema is no part of it.
    const std::string& own = user.content.names.own;
    if (!own.empty() && node->schema.content.names.own == own) continue;
    if (best == nullptr || merit(node->schema, user, name) > merit(best->schema, user, name)) {
      best = node;
      rival = nullptr;
    } else if (merit(node->schema, user, name) == merit(best->schema, user, name) &&
               node->schema.content.text != best->schema.content.text) {
      rival = node;
    }
  }
  if (rival == nullptr) return best;
  return fail(Code::invalid_schema,
              "'{}' is defined in both {} and {}. Choose one under \"references\" in {}", name,
              best->schema.path, rival->schema.path, Manifest::file_name);
}

SchemaFolder::Node* SchemaFolder::find_at(const fs::path& folder, const fs::path& relative) {
  if (relative.is_absolute()) return nullptr;
  const fs::path path = (folder / relative).lexically_normal();
  std::error_code error;
  const bool is_there = focus_.empty() ? nodes_.contains(path) : fs::is_regular_file(path, error);
  return is_there ? &load(path) : nullptr;
}

SchemaFolder::Node* SchemaFolder::find_import(const LocalSchema& user, const std::string& path) {
  const auto find_other = [&](const fs::path& folder) {
    Node* found = find_at(folder, path);
    return found != nullptr && &found->schema == &user ? nullptr : found;
  };
  for (const fs::path& root : import_roots_) {
    if (Node* found = find_other(root)) return found;
  }
  for (fs::path folder = user.absolute; folder.has_relative_path();) {
    folder = folder.parent_path();
    if (Node* found = find_other(folder)) return found;
  }
  return nullptr;
}

Result<SchemaFolder::Node*> SchemaFolder::find(const LocalSchema& user, const Need& need) {
  const Format format = user.content.format;
  if (format == Format::protobuf) return find_import(user, need.name);
  if (format == Format::avro) {
    TENET_ASSIGN(Node* const found, find_definition(user, need.name));
    return found != nullptr ? found : find_definition(user, need.other_name);
  }
  const fs::path folder = user.absolute.parent_path();
  Node* const beside = find_at(folder, percent_decoded(need.name));
  if (beside != nullptr && beside->schema.content.names.own == need.other_name) return beside;
  // With no `$id` in force, an address is a path before it is anything else.
  if (beside != nullptr && user.content.names.own.empty()) return beside;
  TENET_ASSIGN(Node* const found, find_definition(user, need.other_name));
  return found != nullptr ? found : beside;
}

Status SchemaFolder::follow(Node& node, const Need& need, std::vector<Node*>& trail) {
  LocalSchema& schema = node.schema;
  Link made{need.name};
  Node* target = nullptr;
  if (const auto named = manifest_.references.find(need.name);
      named != manifest_.references.end()) {
    made.registered = {manifest_.qualified(named->second.subject), named->second.version};
    TENET_TRY(index());
    const auto owner = by_subject_.find(made.registered.subject);
    if (made.registered.version == 0 && owner != by_subject_.end()) target = owner->second;
  } else {
    TENET_ASSIGN(target, find(schema, need));
  }
  const Format format = schema.content.format;
  if (target == nullptr) {
    const bool is_built_in = format == Format::protobuf && made.registered.subject.empty() &&
                             protobuf::built_in_files().find_import(need.name) != nullptr;
    if (!is_built_in) schema.links.push_back(std::move(made));
    return {};
  }
  if (target->stage == Stage::linking) {
    std::string circle;
    for (const Node* step : std::span(std::ranges::find(trail, target), trail.end())) {
      circle += step->schema.path + " -> ";
    }
    return fail(Code::invalid_schema,
                "references go in a circle, which a registry cannot store: {}{}. Keep types that "
                "need each other in one file",
                circle, target->schema.path);
  }
  if (const size_t most = Limits().reference_depth; trail.size() > most) {
    return over_limit("references in a chain", most, "max-reference-depth");
  }
  link(*target, trail);
  const LocalSchema& file = target->schema;
  if (file.problem)
    return fail(Code::invalid_schema, "it refers to {}, which is refused", file.path);
  if (file.content.format != format) {
    return fail(Code::invalid_schema, "it refers to {}, which is of another format", file.path);
  }
  // One reference brings in all the types of an Avro file.
  if (format == Format::avro && !file.content.names.own.empty()) made.name = file.content.names.own;
  if (format == Format::avro && std::ranges::count(schema.links, &file, &Link::file) > 0) return {};
  made.file = &file;
  schema.links.push_back(std::move(made));
  return {};
}

void SchemaFolder::link(Node& node, std::vector<Node*>& trail) {
  if (node.stage != Stage::read) return;
  LocalSchema& schema = node.schema;
  node.stage = Stage::linking;
  trail.push_back(&node);
  Status status;
  for (const Need& need : schema.content.names.needs) {
    if (status && !schema.problem) status = follow(node, need, trail);
  }
  if (status) status = closure_of(schema).map([](const auto&) {});
  if (!status) {
    schema.problem = Error{status.error().code, schema.path + ": " + status.error().message};
  }
  trail.pop_back();
  node.stage = Stage::linked;
  linked_.push_back(&schema);
}

std::string SchemaFolder::remark_on_unmet(const LocalSchema& schema) const {
  std::string names;
  for (const Link& link : schema.links) {
    if (link.file != nullptr || !link.registered.subject.empty()) continue;
    names += fmt::format("{}'{}'", names.empty() ? "" : ", ", excerpt(link.name));
  }
  if (names.empty()) return {};
  std::string remark = fmt::format("\nNo file was found for {}.", excerpt(names, 400));
  if (focus_.empty()) return remark;
  for (const auto& [path, node] : nodes_) {
    if (!node.schema.problem || node.schema.content.format != schema.content.format) continue;
    return fmt::format("{} This one could not be searched: {}.", remark,
                       node.schema.problem->message);
  }
  return remark;
}

}  // namespace tenet::cli
