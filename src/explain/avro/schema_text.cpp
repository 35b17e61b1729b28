#include "explain/avro/schema_text.h"

#include "base/failure.h"
#include "json/writer.h"

namespace tenet::avro::advice {
namespace {

std::string json_string(std::string_view text) { return json::to_text(std::string(text)); }

const JsonSpan* item(const JsonSpan* array, size_t position) {
  if (array == nullptr || array->opener != '[' || position >= array->parts.size()) return nullptr;
  return &array->parts[position];
}

const JsonSpan* member(const JsonSpan* object, std::string_view key) {
  return object == nullptr ? nullptr : object->find(key);
}

const JsonSpan* element(const JsonSpan* type, Type kind) {
  return member(type, kind == Type::array ? "items" : "values");
}

}  // namespace

SchemaText::SchemaText(std::string_view text, const Schema& newer, const Schema& older)
    : text_(text), newer_(newer), older_(older) {
  for (NodeId id = 0; id < newer.nodes().size(); ++id) {
    if (is_named(newer[id].type)) named_.emplace(newer[id].name, id);
  }
  index(text_.root(), newer.root());
}

// Follows the text and its parsed form together, which saves resolving names again.
void SchemaText::index(const JsonSpan& span, NodeId type) {
  const Node& node = newer_[type];
  const auto enter = [&](const JsonSpan* part, NodeId part_type) {
    if (part != nullptr) index(*part, part_type);
  };
  for (size_t i = 0; i < node.branches.size(); ++i) enter(item(&span, i), node.branches[i]);
  if (node.type == Type::array || node.type == Type::map)
    enter(element(&span, node.type), node.element);
  if (!is_named(node.type)) return;

  const std::string word = text_.string(span.find("type"));
  if (word != type_name(node.type) && word != "error") {
    names_.emplace(type, word.empty() ? &span : span.find("type"));
    return;
  }
  definitions_.emplace(type, &span);
  if (const JsonSpan* name = span.find("name")) names_.emplace(type, name);
  const JsonSpan* fields = span.find("fields");
  for (size_t i = 0; i < node.fields.size(); ++i) {
    enter(member(item(fields, i), "type"), node.fields[i].type);
  }
}

const JsonSpan* SchemaText::definition(NodeId type) const {
  const auto found = definitions_.find(type);
  return found == definitions_.end() ? nullptr : found->second;
}

const JsonSpan* SchemaText::field_at(NodeId record, uint32_t field) const {
  return item(member(definition(record), "fields"), field);
}

const JsonSpan* SchemaText::type_at(const Site& site) const {
  const JsonSpan* span =
      site.record ? member(field_at(*site.record, site.field), "type") : &text_.root();
  NodeId type = site.record ? newer_[*site.record].fields[site.field].type : newer_.root();
  for (const uint32_t position : site.inner) {
    const Node& node = newer_[type];
    span = node.type == Type::union_ ? item(span, position) : element(span, node.type);
    type = node.type == Type::union_ ? node.branches[position] : node.element;
  }
  return span;
}

std::string_view SchemaText::space_at(const Site& site) const {
  return site.record ? namespace_of(newer_[*site.record].name) : "";
}

// A type that the newer schema has keeps its definition, even if that is in the replaced text.
Substitute SchemaText::substitute(const JsonSpan* replaced) {
  return [this, replaced](const Node& old) -> std::optional<std::string> {
    const auto known = named_.find(old.name);
    if (known == named_.end()) {
      if (restored_.insert(old.name).second) return std::nullopt;
      return json_string(old.name);
    }
    const JsonSpan* span = definition(known->second);
    if (span == nullptr || replaced == nullptr || span->begin < replaced->begin ||
        span->end > replaced->end) {
      return json_string(old.name);
    }
    if (newer_[known->second].type != old.type) return std::nullopt;
    return std::string(text_.source(*span));
  };
}

std::optional<std::string> SchemaText::edited() const {
  return text_.changed() ? std::optional(text_.edited()) : std::nullopt;
}

void SchemaText::set_on_type(NodeId type, const Site& site, std::string_view key,
                             const json::Value& value) {
  const JsonSpan* span = is_named(newer_[type].type) ? definition(type) : type_at(site);
  if (span == nullptr || span->opener != '{') return;
  const std::string json = json::to_text(value);
  const JsonSpan* present = span->find(key);
  if (present != nullptr && text_.source(*present) == json) return;
  text_.set_member(*span, key, text_.spaced(json));
}

void SchemaText::append_on_type(NodeId type, std::string_view key, std::string_view name) {
  const JsonSpan* span = definition(type);
  if (span == nullptr || !done_.emplace(span, fmt::format("{} {}", key, name)).second) return;
  text_.append_to_member(*span, key, json_string(name));
}

void SchemaText::rename_type(NodeId type, std::string_view short_name) {
  if (definition(type) == nullptr) return;
  for (auto [use, end] = names_.equal_range(type); use != end; ++use) {
    const std::string name = text_.string(use->second);
    text_.replace(*use->second,
                  json_string(name.substr(0, name.rfind('.') + 1).append(short_name)));
  }
}

void SchemaText::set_default(NodeId record, uint32_t field,
                             const std::optional<json::Value>& value) {
  const JsonSpan* span = field_at(record, field);
  if (span == nullptr) return;
  value ? text_.set_member(*span, "default", text_.spaced(json::to_text(*value)))
        : text_.erase_member(*span, "default");
}

void SchemaText::add_alias(NodeId record, uint32_t field, std::string_view alias) {
  const JsonSpan* span = field_at(record, field);
  if (span == nullptr || !done_.emplace(span, alias).second) return;
  text_.append_to_member(*span, "aliases", json_string(alias));
}

void SchemaText::drop_alias(NodeId record, uint32_t field, std::string_view alias) {
  const JsonSpan* span = field_at(record, field);
  const JsonSpan* aliases = member(span, "aliases");
  if (aliases == nullptr) return;
  for (const JsonSpan& name : aliases->parts) {
    if (text_.string(&name) != alias) continue;
    aliases->parts.size() == 1 ? text_.erase(*span, *aliases) : text_.erase(*aliases, name);
  }
}

// It goes last, after the definitions of the types that it may use.
void SchemaText::restore_field(NodeId record, const Field& field) {
  const JsonSpan* fields = member(definition(record), "fields");
  if (fields == nullptr || !done_.emplace(fields, field.name).second) return;
  const std::string_view space = namespace_of(newer_[record].name);
  text_.append_item(*fields, text_.spaced(field_text(older_, field, space, substitute(nullptr))));
}

void SchemaText::restore_type(const Site& site, NodeId old_type) {
  const JsonSpan* span = type_at(site);
  if (span == nullptr || !done_.emplace(span, "").second) return;
  const std::string_view space = space_at(site);
  text_.replace(*span, text_.spaced(type_text(older_, old_type, space, substitute(span))));
}

void SchemaText::add_branch(const Site& site, NodeId old_type) {
  const JsonSpan* span = type_at(site);
  if (span == nullptr || done_.contains({span, ""})) return;
  if (!done_.emplace(span, std::to_string(old_type)).second) return;
  const std::string_view space = space_at(site);
  const std::string branch = text_.spaced(type_text(older_, old_type, space, substitute(nullptr)));
  span->opener == '[' ? text_.append_item(*span, branch) : text_.wrap_in_array(*span, branch);
}

}  // namespace tenet::avro::advice
