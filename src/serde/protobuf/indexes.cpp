#include "serde/protobuf/indexes.h"

#include <algorithm>
#include <array>
#include <vector>

#include <google/protobuf/io/coded_stream.h>

#include "base/failure.h"

namespace tenet::serde::detail {

namespace gp = google::protobuf;

// The count and each index are zigzag varints, so twice their value. The path [0] is written as [].
std::string message_indexes(const gp::Descriptor& type) {
  std::vector<uint32_t> path;
  for (const gp::Descriptor* at = &type; at != nullptr; at = at->containing_type()) {
    path.push_back(at->index());
  }
  if (path == std::vector<uint32_t>{0}) path.clear();
  path.push_back(path.size());
  std::ranges::reverse(path);
  std::string bytes;
  for (const uint32_t number : path) {
    std::array<uint8_t, 5> varint{};
    bytes.append(varint.data(),
                 gp::io::CodedOutputStream::WriteVarint32ToArray(2 * number, varint.data()));
  }
  return bytes;
}

Result<const gp::Descriptor*> take_message_type(const gp::FileDescriptor& file,
                                                std::string_view& bytes) {
  gp::io::CodedInputStream in(reinterpret_cast<const uint8_t*>(bytes.data()),
                              static_cast<int>(std::min<size_t>(bytes.size(), INT32_MAX)));
  const auto read = [&](uint64_t& number) {
    if (!in.ReadVarint64(&number) || number % 2 != 0) return false;
    number /= 2;
    return true;
  };
  const auto damaged = [] { return fail(Code::invalid_data, "The message indexes are damaged"); };
  uint64_t count = 0;
  if (!read(count)) return damaged();
  const gp::Descriptor* type = nullptr;
  for (uint64_t level = 0; level < std::max<uint64_t>(count, 1); ++level) {
    uint64_t index = 0;
    if (count > 0 && !read(index)) return damaged();
    const uint64_t choices = type ? type->nested_type_count() : file.message_type_count();
    if (index >= choices) {
      return fail(Code::invalid_data, "The message index {} names no message of the schema", index);
    }
    const auto position = static_cast<int>(index);
    type = type ? type->nested_type(position) : file.message_type(position);
  }
  bytes.remove_prefix(in.CurrentPosition());
  return type;
}

}  // namespace tenet::serde::detail
