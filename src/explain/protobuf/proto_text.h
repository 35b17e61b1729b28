// Edits a .proto text in place. What is added is laid out like its neighbours.
#pragma once

#include <functional>
#include <map>
#include <optional>
#include <set>
#include <string>

#include "explain/protobuf/statements.h"
#include "protobuf/syntax.h"

namespace tenet::protobuf::advice {

// A `message` is a name without the package; an empty one is the file. An empty `oneof` is the
// message itself. An edit of something that the text lacks does nothing, and a field takes one
// edit.
class ProtoText {
 public:
  // `text` must outlive this.
  ProtoText(std::string_view text, Syntax syntax);

  // Call once. Nothing if there were no edits.
  std::optional<std::string> finish();

  void set_package(std::string_view package);
  void add_import(std::string_view path);
  // Offers each word that may name a type, and takes what `respell` returns, if anything.
  void respell_types(const std::function<std::optional<std::string>(std::string_view)>& respell);

  // `declaration` may have several lines. A oneof is added if need be.
  void add(std::string_view message, std::string_view oneof, std::string_view declaration);
  // Takes the field's number and name out of the message's `reserved` statements.
  void release(std::string_view message, const Field& field);

  bool set_number(std::string_view message, const Field& field, int32_t number);
  void set_label(std::string_view message, const Field& field, std::string_view label);
  void replace(std::string_view message, const Field& field, std::string_view declaration);
  void move(std::string_view message, const Field& field, std::string_view oneof);
  bool remove(std::string_view message, const Field& field);

 private:
  struct Located {
    const Statement* field = nullptr;
    const Statement* block = nullptr;  // Its oneof or message.
  };

  [[nodiscard]] const Statement* find_message(std::string_view message) const;
  Located claim(std::string_view message, const Field& field);
  [[nodiscard]] explain::Span span_of(std::string_view token) const;
  [[nodiscard]] explain::Span with_comment(const Statement& statement) const;
  [[nodiscard]] std::string gap_in(const Statement& block) const;
  void append(const Statement& block, std::string_view declaration);
  void erase(const Statement& statement);
  void rewrite_reserved(const Statement& statement, const std::vector<Field>& released);

  explain::TextEdits edits_;
  Syntax syntax_;
  std::string scanned_;  // The text with line breaks that the scanner knows.
  std::string_view line_break_;
  Statement file_;
  std::set<const Statement*> claimed_;
  std::set<std::string> imports_;
  // These wait for `finish`, since what one does depends on the others.
  std::map<std::pair<const Statement*, std::string>, std::vector<std::string>> additions_;
  std::map<const Statement*, std::vector<const Statement*>> departures_;
  std::map<const Statement*, std::vector<Field>> released_;
};

}  // namespace tenet::protobuf::advice
