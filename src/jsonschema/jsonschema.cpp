#include "jsonschema/jsonschema.h"

#include "json/writer.h"
#include "jsonschema/graph.h"

namespace tenet::jsonschema {
namespace {

const json::Value& document_of(const Schema& schema) { return *schema.graph().root().source; }

template <class Rules>
size_t bytes_of(const std::unique_ptr<Rules>& group) {
  return group ? sizeof(Rules) : 0;
}

}  // namespace

Result<Schema> parse(const Source& source, const ParseOptions& options) {
  TENET_ASSIGN(auto graph, load_graph(source, options.limits));
  if (options.strict) TENET_TRY(admit(*graph, options));
  return Schema(std::move(graph));
}

std::string canonical_text(const Schema& schema) { return json::to_text(document_of(schema)); }

Result<std::string> normalized_text(const Schema& schema) {
  json::Value sorted = document_of(schema);
  sorted.sort_keys();
  return json::to_text(sorted);
}

Result<std::string> formatted_text(const Schema& schema, std::string_view /*format*/) {
  return canonical_text(schema);
}

bool equivalent(const Schema& a, const Schema& b) { return document_of(a) == document_of(b); }

bool has_top_level_field(const Schema& schema, std::string_view name) {
  const json::Value* properties = document_of(schema).find("properties");
  return properties != nullptr && properties->find(name) != nullptr;
}

size_t memory_bytes(const Schema& schema) {
  constexpr size_t compiled_pattern_bytes = 1024;
  const Graph& graph = schema.graph();
  size_t bytes = sizeof(graph) + graph.catalog.memory_bytes() + graph.terms.size() * sizeof(Term) +
                 graph.patterns.size() * compiled_pattern_bytes;
  for (const Node& node : graph.nodes) {
    // Nearly every node is listed by one other, as a property or the like, with its hash slots.
    bytes += sizeof(node) + 2 * sizeof(Property) + bytes_of(node.numbers) + bytes_of(node.strings) +
             bytes_of(node.arrays) + bytes_of(node.objects) + bytes_of(node.general);
    bytes += rules_in(node.arrays).positions.size() * sizeof(void*);
    if (const auto& values = rules_in(node.general).enumeration) {
      bytes += values->entries.size() * sizeof(ValueSet::Entry);
    }
  }
  return bytes;
}

}  // namespace tenet::jsonschema
