#include "serde/protobuf/json_size.h"

#include <algorithm>
#include <array>
#include <unordered_map>

#include <google/protobuf/io/coded_stream.h>
#include <google/protobuf/wire_format_lite.h>

#include "base/failure.h"

namespace tenet::serde::detail {
namespace {

namespace gp = google::protobuf;
using Wire = gp::internal::WireFormatLite;

constexpr size_t free_bytes = 64 << 20;
constexpr size_t bytes_per_input_byte = 64;
constexpr size_t bytes_per_field = 24;  // Besides its name.
constexpr int deepest = 200;            // Past what libprotobuf takes.

// Adds up the text that comes from the schema, not from the record.
class Scale {
 public:
  explicit Scale(size_t limit) : limit_(limit) {}

  [[nodiscard]] bool is_over() const { return total_ > limit_; }

  void weigh(const gp::Descriptor& type, std::string_view bytes, int depth) {
    gp::io::CodedInputStream in(reinterpret_cast<const uint8_t*>(bytes.data()),
                                static_cast<int>(bytes.size()));
    weigh_fields(type, in, bytes, depth);
  }

 private:
  void weigh_fields(const gp::Descriptor& type, gp::io::CodedInputStream& in,
                    std::string_view bytes, int depth) {
    total_ += depth > deepest ? limit_ + 1 : weight_of(type);
    std::array<std::string_view, 2> any;  // The type's URL and the value, if this is an Any.
    while (!is_over()) {
      const uint32_t tag = in.ReadTag();
      const Wire::WireType form = Wire::GetTagWireType(tag);
      if (tag == 0 || form == Wire::WIRETYPE_END_GROUP) break;
      const int number = Wire::GetTagFieldNumber(tag);
      const gp::FieldDescriptor* field = type.FindFieldByNumber(number);
      if (field == nullptr) field = type.file()->pool()->FindExtensionByNumber(&type, number);
      const gp::Descriptor* inner = field != nullptr ? field->message_type() : nullptr;
      size_t values = 1;
      if (form == Wire::WIRETYPE_LENGTH_DELIMITED) {
        int size = 0;
        if (!in.ReadVarintSizeAsInt(&size)) break;
        const std::string_view part = bytes.substr(in.CurrentPosition(), size);
        if (!in.Skip(size)) break;
        if (inner != nullptr) weigh(*inner, part, depth + 1);
        if (number == 1 || number == 2) any.at(number - 1) = part;
        values = part.size();
      } else if (form == Wire::WIRETYPE_START_GROUP && inner != nullptr) {
        weigh_fields(*inner, in, bytes, depth + 1);
      } else if (!Wire::SkipField(&in, tag)) {
        break;
      }
      if (field == nullptr) continue;
      if (field->enum_type() != nullptr) total_ += values * longest_symbol(*field->enum_type());
      if (field->containing_oneof() != nullptr || field->is_extension())
        total_ += weight_of(*field);
    }
    if (type.well_known_type() != gp::Descriptor::WELLKNOWNTYPE_ANY) return;
    const std::string name(any[0].substr(any[0].rfind('/') + 1));
    if (const auto* held = type.file()->pool()->FindMessageTypeByName(name)) {
      weigh(*held, any[1], depth + 1);
    }
  }

  size_t longest_symbol(const gp::EnumDescriptor& type) {
    const auto [known, is_new] = weights_.try_emplace(&type, 0);
    for (int i = 0; is_new && i < type.value_count(); ++i) {
      known->second = std::max(known->second, type.value(i)->name().size());
    }
    return known->second;
  }

  // With its default value.
  size_t weight_of(const gp::FieldDescriptor& field) {
    size_t weight = bytes_per_field + std::max(field.name().size(), field.json_name().size());
    if (field.enum_type() != nullptr) weight += longest_symbol(*field.enum_type());
    if (field.cpp_type() == gp::FieldDescriptor::CPPTYPE_STRING) {
      weight += field.default_value_string().size();
    }
    return weight;
  }

  // A member of a oneof is printed only if it is set.
  size_t weight_of(const gp::Descriptor& type) {
    if (const auto known = weights_.find(&type); known != weights_.end()) return known->second;
    size_t weight = 0;
    for (int i = 0; i < type.field_count(); ++i) {
      weight += type.field(i)->containing_oneof() != nullptr ? 1 : weight_of(*type.field(i));
    }
    return weights_[&type] = weight;
  }

  size_t limit_;
  size_t total_ = 0;
  std::unordered_map<const void*, size_t> weights_;
};

}  // namespace

Status check_json_size(const gp::Descriptor& type, std::string_view bytes) {
  const size_t limit = free_bytes + bytes_per_input_byte * bytes.size();
  Scale scale(limit);
  scale.weigh(type, bytes, 0);
  if (!scale.is_over()) return {};
  return fail(
      Code::invalid_data,
      "The record is nested too deeply, or its JSON would be too large: the limit is {} bytes",
      limit);
}

}  // namespace tenet::serde::detail
