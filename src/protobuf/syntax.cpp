#include "protobuf/syntax.h"

#include <algorithm>
#include <array>

namespace tenet::protobuf {
namespace {

using Family = Scalar::Family;

constexpr std::array<Scalar, 15> scalars{{
    {"string", 9, Family::text},
    {"int32", 5, Family::varint},
    {"int64", 3, Family::varint},
    {"bool", 8, Family::varint},
    {"double", 1, Family::float64},
    {"float", 2, Family::float32},
    {"bytes", 12, Family::text},
    {"uint32", 13, Family::varint},
    {"uint64", 4, Family::varint},
    {"sint32", 17, Family::zigzag},
    {"sint64", 18, Family::zigzag},
    {"fixed32", 7, Family::fixed32},
    {"fixed64", 6, Family::fixed64},
    {"sfixed32", 15, Family::fixed32},
    {"sfixed64", 16, Family::fixed64},
}};

}  // namespace

const Value* Value::find(std::string_view item_key) const {
  const auto found = std::ranges::find(items, item_key, &Value::key);
  return found == items.end() ? nullptr : &*found;
}

const Scalar* find_scalar(std::string_view name) {
  const auto* found = std::ranges::find(scalars, name, &Scalar::name);
  return found == scalars.end() ? nullptr : found;
}

const Scalar* find_scalar(int number) {
  const auto* found = std::ranges::find(scalars, number, &Scalar::number);
  return found == scalars.end() ? nullptr : found;
}

bool is_map_key(std::string_view type) {
  return find_scalar(type) != nullptr && type != "bytes" && type != "float" && type != "double";
}

std::string qualify(std::string_view scope, std::string_view name) {
  std::string full(scope);
  if (!full.empty()) full += '.';
  return full.append(name);
}

}  // namespace tenet::protobuf
