#include "api/requests.h"

namespace tenet {

constexpr auto names_of(EntityType) {
  return std::to_array<std::string_view>({"sr_record", "sr_field"});
}

}  // namespace tenet

namespace tenet::api {
namespace {

struct Entity {
  std::string path;
  EntityType type = EntityType::field;
};

constexpr auto members_of(Of<Entity>) {
  return std::tuple{Member{"entityPath", &Entity::path}, Member{"entityType", &Entity::type}};
}

struct SchemaTags {
  Entity entity;
  std::vector<std::string> tags;
};

constexpr auto members_of(Of<SchemaTags>) {
  return std::tuple{Member{"schemaEntity", &SchemaTags::entity}, Member{"tags", &SchemaTags::tags}};
}

Status read_tags(const json::Value& body, std::string_view key, std::vector<EntityTags>& out) {
  std::vector<SchemaTags> given;
  TENET_TRY(read_member(body, key, given));
  for (auto& [entity, tags] : given) {
    out.push_back({std::move(entity.path), entity.type, std::move(tags)});
  }
  return {};
}

}  // namespace

Result<SchemaRequest> SchemaRequest::from_json(json::Value body) {
  SchemaRequest request;
  TENET_TRY(read(body, request.content.attributes));
  // Unlike a level or a mode, Confluent takes the type only in capitals.
  const std::string type(name_of(request.content.attributes.format));
  if (const json::Value* given = body.find("schemaType");
      given && !given->is_null() && *given != type) {
    return fail(Code::invalid_schema, "Field /schemaType: write it as {}", type);
  }
  // The text is most of the request, so it is moved rather than copied.
  if (json::Value* text = body.find("schema"); text != nullptr && text->if_string() != nullptr) {
    request.content.text = std::move(*text->if_string());
  } else {
    TENET_TRY(read_member(body, "schema", request.content.text));
  }
  TENET_TRY(read_member(body, "id", request.id));
  TENET_TRY(read_member(body, "version", request.version));
  TENET_TRY(read_member(body, "propagateSchemaTags", request.propagate_tags));
  TENET_TRY(read_tags(body, "schemaTagsToAdd", request.tag_edits.add));
  TENET_TRY(read_tags(body, "schemaTagsToRemove", request.tag_edits.remove));
  TENET_TRY(validate(request.content.attributes.rule_set));
  // Clients spell "none" as ID -1 and as version 0.
  if (request.id < 0) request.id.reset();
  if (request.version == 0) request.version.reset();
  return request;
}

Result<TagRequest> TagRequest::from_json(const json::Value& body) {
  if (body.if_object() == nullptr) return detail::wrong_kind(body, "an object");
  TagRequest request;
  TENET_TRY(read_member(body, "newVersion", request.new_version));
  TENET_TRY(read_tags(body, "tagsToAdd", request.tag_edits.add));
  TENET_TRY(read_tags(body, "tagsToRemove", request.tag_edits.remove));
  TENET_TRY(read_member(body, "metadata", request.metadata));
  TENET_TRY(read_member(body, "ruleSet", request.rule_set));
  TENET_TRY(read_member(body, "rulesToMerge", request.rules_to_merge));
  TENET_TRY(read_member(body, "rulesToRemove", request.rules_to_remove));
  if (request.rule_set && (request.rules_to_merge || request.rules_to_remove)) {
    return fail(Code::invalid_rule_set,
                "Give either ruleSet, or rulesToMerge and rulesToRemove, but not both");
  }
  TENET_TRY(validate(request.rule_set));
  TENET_TRY(validate(request.rules_to_merge));
  if (request.new_version == 0) request.new_version.reset();
  return request;
}

void write_schema_tags(json::Writer& out, const std::vector<EntityTags>& tagged) {
  std::vector<SchemaTags> items;
  items.reserve(tagged.size());
  for (const auto& [path, type, tags] : tagged) items.push_back({{path, type}, tags});
  write_member(out, "schemaTags", items);
}

}  // namespace tenet::api
