#include "explain/protobuf/clash.h"

#include "protobuf/members.h"

namespace tenet::protobuf::advice {
namespace {

// At least half of the fields keep their number and name.
bool resemble(const Message& a, const Message& b, Budget& budget) {
  const std::vector<Member> left = MemberMaker().all_of(a);
  const std::vector<Member> right = MemberMaker().all_of(b);
  if (!budget.spend(10 + 2 * (left.size() + right.size()))) return false;
  size_t shared = 0;
  for (const Member& member : left) {
    const Member* twin = find_member(right, member.field->number);
    if (twin != nullptr && twin->field->name == member.field->name) ++shared;
  }
  return 2 * shared >= std::max(left.size(), right.size());
}

}  // namespace

Clash::Clash(const Program& reader_program, const Program& writer_program,
             const CheckOptions& check_options, bool both)
    : reader(reader_program),
      writer(writer_program),
      options(check_options),
      both_directions(both) {
  for (const Program* program : {&reader, &writer, reader.built_in}) {
    for (const auto& [name, type] : program->types) {
      if (type.message != nullptr) types_.emplace(type.message, &type);
    }
  }
}

const Type* Clash::type_of(const Message* message) const {
  const auto found = types_.find(message);
  return found == types_.end() ? nullptr : found->second;
}

const Type* own_type(const Program& program, std::string_view local_name) {
  const Unit& unit = program.record_unit();
  Budget budget = program.budget();
  const Type* type = program.find_type("", qualify(unit.file.package, local_name), budget);
  return type != nullptr && type->unit == &unit ? type : nullptr;
}

std::string_view enclosing_name(std::string_view local_name) {
  const size_t dot = local_name.rfind('.');
  return local_name.substr(0, dot == std::string_view::npos ? 0 : dot);
}

const Type* under_another_name(const Type& type, const Program& own, const Program& other,
                               Budget& budget) {
  if (type.message == nullptr || type.unit != &own.record_unit()) return nullptr;
  if (own_type(other, type.local_name()) != nullptr) return nullptr;
  const std::string_view outer = enclosing_name(type.local_name());
  const Type* around = own_type(other, outer);
  const Scope* scope = around != nullptr ? around->message : nullptr;
  if (outer.empty()) scope = &other.record_unit().file;
  if (scope == nullptr) return nullptr;
  for (const Message& candidate : scope->messages) {
    const std::string name = qualify(outer, candidate.name);
    if (!budget.spend(10)) break;
    if (candidate.implied || own_type(own, name) != nullptr) continue;
    if (resemble(*type.message, candidate, budget)) return own_type(other, name);
  }
  return nullptr;
}

}  // namespace tenet::protobuf::advice
