// Fields as they matter on the wire, however they were written.
#pragma once

#include "protobuf/program.h"

namespace tenet::protobuf {

// A field's type, the same whether a map is written as one or as an entry message.
struct Shape {
  enum class Kind { scalar, message, map };

  Kind kind;
  const TypeName* type;                            // Of a map, the value's.
  Scalar::Family family = Scalar::Family::varint;  // Of a map, the key's.
};

Shape shape_of(const TypeName& type);
Shape shape_of(const Field& field);

// Whether a reader sets aside a number that the enum does not declare, leaving the field unset.
bool is_closed_enum(const Type& type);

// A field with what its surroundings decide about it.
struct Member {
  const Field* field;
  const Oneof* oneof;
  bool required;
  bool delimited;  // If it holds a message: framed like a group.
};

class MemberMaker {
 public:
  MemberMaker() = default;
  explicit MemberMaker(const File& file);

  Member operator()(const Field& field, const Oneof* oneof = nullptr) const;

  // By number; of fields that share one, the last.
  [[nodiscard]] std::vector<Member> all_of(const Message& message) const;

 private:
  bool edition_ = false;
  bool delimited_ = false;
};

// `members` is a result of `all_of`.
const Member* find_member(const std::vector<Member>& members, int32_t number);

}  // namespace tenet::protobuf
