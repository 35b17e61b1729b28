#include "serde/protobuf/json_size.h"

#include <google/protobuf/io/coded_stream.h>
#include <google/protobuf/wire_format_lite.h>

namespace tenet::serde::detail {
namespace {

namespace gp = google::protobuf;
using Wire = gp::internal::WireFormatLite;

constexpr size_t free_bytes = 64 << 20;
constexpr size_t bytes_per_input_byte = 64;
constexpr size_t bytes_per_field = 24;

// The members of a oneof share their memory.
size_t weight_of(const gp::Descriptor& type) {
  size_t weight = 0;
  for (int i = 0; i < type.field_count(); ++i) {
    weight += type.field(i)->real_containing_oneof() != nullptr ? 1 : bytes_per_field;
  }
  return weight;
}

// Adds up the messages in a record's bytes.
struct Scale {
  size_t limit;
  size_t& total;

  void weigh(const gp::Descriptor& type, std::string_view bytes, int depth) const {
    gp::io::CodedInputStream in(reinterpret_cast<const uint8_t*>(bytes.data()),
                                static_cast<int>(bytes.size()));
    weigh_fields(type, in, bytes, depth);
  }

  void weigh_fields(const gp::Descriptor& type, gp::io::CodedInputStream& in,
                    std::string_view bytes, int depth) const {
    total += depth > JsonAllowance::deepest ? limit + 1 : weight_of(type);
    while (total <= limit) {
      const uint32_t tag = in.ReadTag();
      const Wire::WireType form = Wire::GetTagWireType(tag);
      if (tag == 0 || form == Wire::WIRETYPE_END_GROUP) break;
      const int number = Wire::GetTagFieldNumber(tag);
      const gp::FieldDescriptor* field = type.FindFieldByNumber(number);
      if (field == nullptr) field = type.file()->pool()->FindExtensionByNumber(&type, number);
      const gp::Descriptor* inner = field != nullptr ? field->message_type() : nullptr;
      if (inner != nullptr && form == Wire::WIRETYPE_LENGTH_DELIMITED) {
        int size = 0;
        if (!in.ReadVarintSizeAsInt(&size)) break;
        weigh(*inner, bytes.substr(in.CurrentPosition(), size), depth + 1);
        if (!in.Skip(size)) break;
      } else if (inner != nullptr && form == Wire::WIRETYPE_START_GROUP) {
        weigh_fields(*inner, in, bytes, depth + 1);
      } else if (!Wire::SkipField(&in, tag)) {
        break;
      }
    }
  }
};

}  // namespace

JsonAllowance::JsonAllowance(size_t record_bytes)
    : limit_(free_bytes + bytes_per_input_byte * record_bytes) {}

Status JsonAllowance::admit(const gp::Descriptor& type, std::string_view bytes) {
  admitted_ += bytes.size();
  Scale{limit_, admitted_}.weigh(type, bytes, 0);
  if (admitted_ <= limit_) return {};
  return exceeded();
}

Failure JsonAllowance::exceeded() const {
  return fail(
      Code::invalid_data,
      "The record is nested too deeply, or its JSON would be too large: the limit is {} bytes",
      limit_);
}

}  // namespace tenet::serde::detail
