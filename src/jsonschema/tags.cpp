// Inline tags. A path is a chain of Confluent's words for kinds and of names, joined by dots:
// `object.address.object.street`, `oneof.1.object`, `object.definitions.Item.object.id`.
#include <functional>
#include <unordered_map>

#include "format/tag_list.h"
#include "json/bare_text.h"
#include "jsonschema/graph.h"
#include "jsonschema/jsonschema.h"
#include "jsonschema/member_order.h"

namespace tenet::jsonschema {
namespace {

using Tags = std::vector<std::string>;

constexpr std::string_view tags_keyword = "confluent:tags";

Tags tags_in(const json::Value* list) {
  Tags written;
  if (list == nullptr || !list->if_array()) return written;
  for (const json::Value& tag : *list->if_array()) written.push_back(json::bare_text(tag));
  keep_distinct(written);
  return written;
}

std::string_view word_for(Kind kind) {
  return kind == Kind::all_of ? "allof" : kind == Kind::any_of ? "anyof" : "oneof";
}

// Visits every record and field with its path. References are not followed.
class Walk {
 public:
  using Visit = std::function<void(std::string_view path, EntityType type, const Term& term)>;

  // Confluent quirk: tags can be edited in any definitions, but are listed only in an object's.
  enum class Definitions : uint8_t { all, of_objects };

  Walk(Definitions definitions, Visit visit)
      : definitions_(definitions), visit_(std::move(visit)) {}

  Status run(const Node& root) && {
    from(*root.term);
    if (budget_.used_up()) return budget_.exceeded();
    return {};
  }

 private:
  void from(const Term& term) {
    const Node& node = *term.node;
    if (term.is_combined()) {
      const std::vector<const Term*> members = members_in_path_order(term, budget_);
      for (size_t i = 0; i < members.size(); ++i) {
        below(fmt::format("{}.{}.", word_for(term.kind), i), *members[i]);
      }
    } else if (term.kind == Kind::object) {
      object(term);
    } else if (term.kind == Kind::array) {
      below("array.", rules_in(node.arrays).items);
    } else if (term.kind == Kind::negation) {
      below("not.", node.general->negation);
    } else if (term.kind == Kind::conditional) {
      below("conditional.if.", node.general->condition);
      below("conditional.then.", node.general->then);
      below("conditional.else.", node.general->otherwise);
    }
    if (!term.is_whole() || (definitions_ == Definitions::of_objects && term.kind != Kind::object))
      return;
    for (const auto& [keyword, name, schema] : rules_in(node.definitions)) {
      below(fmt::format("object.{}.{}.", keyword, name), schema);
    }
  }

  void object(const Term& term) {
    announce("object", EntityType::record, term);
    for (const Property& property : rules_in(term.node->objects).properties) {
      if (property.schema == nullptr) continue;
      const std::string step = fmt::format("object.{}", property.name);
      announce(step, EntityType::field, *property.schema->term);
      below(step + ".", property.schema);
    }
  }

  void announce(std::string_view step, EntityType type, const Term& term) {
    path_ += step;
    visit_(path_, type, term);
    path_.resize(path_.size() - step.size());
  }

  void below(std::string_view step, const Node* node) {
    if (node != nullptr) below(step, *node->term);
  }
  void below(std::string_view step, const Term& term) {
    path_ += step;
    from(term);
    path_.resize(path_.size() - step.size());
  }

  Definitions definitions_;
  Visit visit_;
  Budget budget_{Limits().check_steps};
  std::string path_;
};

using NewTags = std::unordered_map<const json::Value*, Tags>;

// `copy` starts out equal to `original`.
void write_tags(const json::Value& original, json::Value& copy, const NewTags& edits) {
  if (const json::Array* items = original.if_array()) {
    for (size_t i = 0; i < items->size(); ++i)
      write_tags((*items)[i], (*copy.if_array())[i], edits);
  }
  const json::Object* members = original.if_object();
  if (members == nullptr) return;
  for (size_t i = 0; i < members->size(); ++i) {
    write_tags((*members)[i].value, (*copy.if_object())[i].value, edits);
  }
  const auto edit = edits.find(&original);
  if (edit == edits.end()) return;
  if (edit->second.empty()) return copy.erase(tags_keyword);
  copy.set(tags_keyword, json::Array(edit->second.begin(), edit->second.end()));
}

}  // namespace

Result<std::vector<EntityTags>> inline_tags(const Schema& schema) {
  // Each path repeats those around it, so the list can be far larger than the schema.
  constexpr size_t max_path_bytes = 32 << 20;
  size_t path_bytes = 0;
  std::vector<EntityTags> found;
  const Term* last_field = nullptr;
  const auto list = [&](std::string_view path, EntityType type, const Term& term) {
    // The tags of an object that is a property's schema belong to the field.
    if (type == EntityType::record && &term == last_field) return;
    if (type == EntityType::field) last_field = &term;
    Tags tags = tags_in(term.annotation(tags_keyword));
    if (tags.empty()) return;
    path_bytes += path.size();
    if (path_bytes <= max_path_bytes) {
      found.push_back({std::string(path), type, std::move(tags)});
    }
  };
  TENET_TRY(Walk(Walk::Definitions::of_objects, list).run(schema.graph().root()));
  if (path_bytes <= max_path_bytes) return found;
  return fail(Code::invalid_schema, "The paths of the tags take more than {} bytes",
              max_path_bytes);
}

Result<std::string> edit_tags(const Schema& schema, const TagEdits& edits) {
  using Entity = std::pair<std::string_view, EntityType>;
  std::map<Entity, const json::Value*> targets;
  for (const auto* list : {&edits.add, &edits.remove}) {
    for (const EntityTags& edit : *list) targets[{edit.path, edit.type}] = nullptr;
  }
  const Node& root = schema.graph().root();
  const auto find = [&](std::string_view path, EntityType type, const Term& term) {
    const auto target = targets.find({path, type});
    if (target != targets.end() && term.node->source->if_object())
      target->second = term.node->source;
  };
  TENET_TRY(Walk(Walk::Definitions::all, find).run(root));

  NewTags result;
  for (const auto& [entity, value] : targets) {
    if (value == nullptr) {
      return fail(Code::invalid_schema, "The schema has no {} at the path '{}'",
                  entity.second == EntityType::field ? "field" : "record", excerpt(entity.first));
    }
    result.try_emplace(value, tags_in(value->find(tags_keyword)));
  }
  NewTags removed;
  for (const EntityTags& edit : edits.add) {
    Tags& tags = result[targets[{edit.path, edit.type}]];
    tags.insert(tags.end(), edit.tags.begin(), edit.tags.end());
  }
  for (const EntityTags& edit : edits.remove) {
    Tags& tags = removed[targets[{edit.path, edit.type}]];
    tags.insert(tags.end(), edit.tags.begin(), edit.tags.end());
  }
  for (auto& [value, tags] : result) keep_distinct(tags, removed[value]);

  json::Value edited = *root.source;
  write_tags(*root.source, edited, result);
  return json::to_text(edited);
}

}  // namespace tenet::jsonschema
