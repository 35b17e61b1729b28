// A failed Protobuf check: the two schemas, and which of their declarations correspond.
#pragma once

#include "protobuf/findings.h"

namespace tenet::protobuf::advice {

class Clash {
 public:
  Clash(const Program& reader_program, const Program& writer_program,
        const CheckOptions& check_options, bool both);

  [[nodiscard]] bool is_backward() const { return options.direction == Direction::backward; }
  [[nodiscard]] const Program& newer() const { return is_backward() ? reader : writer; }
  [[nodiscard]] const Program& older() const { return is_backward() ? writer : reader; }

  // Of a message of either schema. Null if a later definition has taken its name.
  [[nodiscard]] const Type* type_of(const Message* message) const;

  const Program& reader;
  const Program& writer;
  CheckOptions options;
  bool both_directions;

 private:
  std::unordered_map<const Message*, const Type*> types_;
};

// The type of that name, without its package, in the file whose messages the records are.
const Type* own_type(const Program& program, std::string_view local_name);

// "Outer" for "Outer.Inner", and nothing for "Outer".
std::string_view enclosing_name(std::string_view local_name);

// If `other` has the message `type` of `own` only under another name, that message.
const Type* under_another_name(const Type& type, const Program& own, const Program& other,
                               Budget& budget);

}  // namespace tenet::protobuf::advice
