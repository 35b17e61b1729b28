#include "avro/namesakes.h"

#include <unordered_set>

#include "avro/avro.h"
#include "avro/fingerprint.h"

namespace tenet::avro {
namespace {

// A type in a namespace whose short name is the full name of another.
const Node* find_namesake(const Schema& schema) {
  std::unordered_set<std::string_view> bare;
  for (const Node& node : schema.nodes()) {
    if (is_named(node.type) && node.short_name_offset == 0) bare.insert(node.name);
  }
  if (bare.empty()) return nullptr;
  for (const Node& node : schema.nodes()) {
    if (node.short_name_offset != 0 && bare.contains(node.short_name())) return &node;
  }
  return nullptr;
}

}  // namespace

Status check_namesakes(const Schema& schema, std::span<const Import> imports,
                       const Limits& limits) {
  const Node* namesake = find_namesake(schema);
  if (namesake == nullptr) return {};
  TENET_ASSIGN(const std::string text, formatted_text(schema, imports.empty() ? "resolved" : ""));
  const Result<Schema> reread = parse({text, imports}, {.limits = limits});
  if (reread && parsing_canonical_form(*reread) == parsing_canonical_form(schema)) return {};
  return fail(Code::invalid_schema,
              "The schema's stored text could not tell the types '{0}' and '{1}' apart: give "
              "'{0}' a namespace, or rename one of them",
              excerpt(namesake->short_name()), excerpt(namesake->name));
}

}  // namespace tenet::avro
