// Brings declarations of the older Protobuf schema back into the text of the newer.
#pragma once

#include <unordered_set>

#include "explain/protobuf/clash.h"
#include "explain/protobuf/proto_text.h"

namespace tenet::protobuf::advice {

// Each also brings back the types and imports that the declaration needs.
class Restorer {
 public:
  Restorer(const Clash& clash, std::string_view source)
      : text(source, clash.newer().file().syntax), clash_(clash) {}

  void restore_package();
  void restore_name(const Type& renamed, const Type& old);
  void restore_type(const Type& old);
  // The declaration of a field of the old message, in the newer file's syntax.
  std::string declaration_of(Field old, const Message& message, bool in_oneof);

  ProtoText text;

 private:
  void need(const Type* old);
  void need_import(const Unit& old);
  void need_options(const Options& options);
  // Each fits a copy of an old declaration to the newer file.
  void adapt(Field& field);
  void adapt(Message& message);
  void declare_needed();

  const Clash& clash_;
  std::unordered_set<const Type*> seen_;
  std::vector<const Type*> needed_;
};

}  // namespace tenet::protobuf::advice
