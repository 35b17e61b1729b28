#include "explain/field_cost.h"

namespace tenet::explain {

size_t steps_to_keep(const Field& field) {
  constexpr size_t bytes_per_step = 2;
  size_t bytes = field.name.size() + field.type.size() + field.doc.size();
  if (field.default_value) {
    bytes += field.default_value->memory_bytes() + json::to_text(*field.default_value).size();
  }
  for (const std::string& symbol : field.symbols) bytes += sizeof(std::string) + symbol.size();
  for (const auto& [name, value] : field.properties) {
    bytes += 2 * sizeof(std::string) + name.size() + value.size();
  }
  return bytes / bytes_per_step;
}

}  // namespace tenet::explain
