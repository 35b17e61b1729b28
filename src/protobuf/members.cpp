#include "protobuf/members.h"

#include <algorithm>
#include <tuple>

#include "protobuf/options.h"

namespace tenet::protobuf {
namespace {

// The value of an editions feature, written as `features.name = x` or `features = { name: x }`.
std::string_view feature(const Options& options, std::string_view name) {
  if (const Value* value = find_option(options, qualify("features", name))) return value->text;
  const Value* all = find_option(options, "features");
  const Value* value = all != nullptr ? all->find(name) : nullptr;
  return value != nullptr ? std::string_view(value->text) : std::string_view();
}

constexpr auto number_of = [](const Member& member) { return member.field->number; };

}  // namespace

Shape shape_of(const TypeName& type) {
  if (type.target == nullptr) {
    const Scalar* scalar = find_scalar(type.text);
    if (scalar != nullptr) return {Shape::Kind::scalar, &type, scalar->family};
  } else if (type.target->message == nullptr) {
    return {Shape::Kind::scalar, &type};
  }
  return {Shape::Kind::message, &type};
}

Shape shape_of(const Field& field) {
  if (!field.map_key.empty()) {
    return {Shape::Kind::map, &field.type, find_scalar(field.map_key)->family};
  }
  const Type* entry = field.type.target;
  if (entry == nullptr || entry->key == nullptr) return shape_of(field.type);
  return {Shape::Kind::map, &entry->value->type, find_scalar(entry->key->type.text)->family};
}

bool is_closed_enum(const Type& type) {
  const File& file = type.unit->file;
  if (type.enumeration == nullptr || file.syntax == Syntax::proto3) return false;
  if (file.syntax != Syntax::edition_2023) return true;
  const std::string_view own = feature(type.enumeration->options, "enum_type");
  return (own.empty() ? feature(file.options, "enum_type") : own) == "CLOSED";
}

MemberMaker::MemberMaker(const File& file)
    : edition_(file.syntax == Syntax::edition_2023),
      delimited_(edition_ && feature(file.options, "message_encoding") == "DELIMITED") {}

Member MemberMaker::operator()(const Field& field, const Oneof* oneof) const {
  if (!edition_) return {&field, oneof, field.label == Label::required, field.group.has_value()};
  const std::string_view encoding = feature(field.options, "message_encoding");
  return {&field, oneof, feature(field.options, "field_presence") == "LEGACY_REQUIRED",
          encoding.empty() ? delimited_ : encoding == "DELIMITED"};
}

std::vector<Member> MemberMaker::all_of(const Message& message) const {
  std::vector<Member> members;
  members.reserve(message.fields.size());
  for (const Field& field : message.fields) members.push_back((*this)(field));
  for (const Oneof& oneof : message.oneofs) {
    for (const Field& field : oneof.fields) members.push_back((*this)(field, &oneof));
  }
  // Among equal numbers, addresses give the order of declaration.
  const auto order = [](const Member& m) { return std::tuple(m.field->number, m.oneof, m.field); };
  if (!std::ranges::is_sorted(members, {}, order)) std::ranges::sort(members, {}, order);
  const auto kept = std::ranges::unique(members.rbegin(), members.rend(), {}, number_of).begin();
  members.erase(members.begin(), kept.base());
  return members;
}

const Member* find_member(const std::vector<Member>& members, int32_t number) {
  const auto found = std::ranges::lower_bound(members, number, {}, number_of);
  return found != members.end() && found->field->number == number ? &*found : nullptr;
}

}  // namespace tenet::protobuf
