// What people note beside a schema. None of it is part of the schema's identity.
#pragma once

#include "api/codec.h"

namespace tenet::api {

// From the most permissive to the strictest.
enum class SchemaState { active, deprecated, disabled };

constexpr auto names_of(SchemaState) {
  return std::to_array<std::string_view>({"active", "deprecated", "disabled"});
}

// Of one version, or of a whole subject, which has only a state and its message.
struct Annotation {
  // Of the version's schema. Another registry on the same topic may delete the version and give its
  // number to other content, and the annotation is then ignored.
  std::string guid;
  std::string name;
  std::string comment;
  SchemaState state = SchemaState::active;
  std::string message;  // Why it is not active, or what to use instead.

  [[nodiscard]] bool is_blank() const {
    return name.empty() && comment.empty() && state == SchemaState::active;
  }
  bool operator==(const Annotation&) const = default;
};

constexpr auto members_of(Of<Annotation>) {
  return std::tuple{Member{"guid", &Annotation::guid}, Member{"name", &Annotation::name},
                    Member{"comment", &Annotation::comment}, Member{"state", &Annotation::state},
                    Member{"message", &Annotation::message}};
}

// What is absent stays as it is, and an empty text clears.
struct AnnotationEdit {
  std::optional<std::string> name;
  std::optional<std::string> comment;
  std::optional<SchemaState> state;
  std::optional<std::string> message;

  static Result<AnnotationEdit> from_json(const json::Value& body);
};

constexpr auto members_of(Of<AnnotationEdit>) {
  return std::tuple{
      Member{"name", &AnnotationEdit::name}, Member{"comment", &AnnotationEdit::comment},
      Member{"state", &AnnotationEdit::state}, Member{"message", &AnnotationEdit::message}};
}

inline Result<AnnotationEdit> AnnotationEdit::from_json(const json::Value& body) {
  return read_as<AnnotationEdit>(body);
}

}  // namespace tenet::api
