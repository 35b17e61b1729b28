#include "explain/protobuf/wording.h"

namespace tenet::protobuf::advice {

std::string spelled(const Program& program, const TypeName& type) {
  if (type.target == nullptr) return type.text;
  const bool is_own = type.target->unit == &program.record_unit();
  return std::string(is_own ? type.target->local_name() : type.target->full_name);
}

std::string spelled(const Program& program, const Field& field) {
  const auto map = [&](std::string_view key, const TypeName& value) {
    return fmt::format("map<{}, {}>", key, spelled(program, value));
  };
  if (!field.map_key.empty()) return map(field.map_key, field.type);
  const Type* entry = field.type.target;
  if (entry != nullptr && entry->key != nullptr)
    return map(entry->key->type.text, entry->value->type);
  return fmt::format("{}{}{}", field.label == Label::repeated ? "repeated " : "",
                     field.group ? "group " : "", spelled(program, field.type));
}

}  // namespace tenet::protobuf::advice
