#include "serde/protobuf/field_names.h"

#include <unordered_set>
#include <vector>

namespace tenet::serde::detail {

namespace gp = google::protobuf;

FieldNames::FieldNames(const gp::Descriptor& root) {
  std::unordered_set<const gp::Descriptor*> seen{&root};
  for (std::vector pending{&root}; !pending.empty();) {
    const gp::Descriptor* type = pending.back();
    pending.pop_back();
    for (int i = 0; i < type->field_count(); ++i) {
      const gp::FieldDescriptor* field = type->field(i);
      by_json_name_.try_emplace(Key(type, field->json_name()), field);
      const gp::Descriptor* inner = field->message_type();
      if (inner != nullptr && seen.insert(inner).second) pending.push_back(inner);
    }
  }
}

const gp::FieldDescriptor* FieldNames::find(const gp::Descriptor& type,
                                            const std::string& name) const {
  const auto found = by_json_name_.find(Key(&type, name));
  return found != by_json_name_.end() ? found->second : type.FindFieldByName(name);
}

}  // namespace tenet::serde::detail
