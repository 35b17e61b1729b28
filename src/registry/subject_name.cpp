#include "registry/subject_name.h"

#include <algorithm>
#include <new>

#include "base/controls.h"

namespace tenet::registry {
namespace {

constexpr std::string_view default_prefix = ":.:";

Failure invalid(const SubjectName& name, std::string_view reason) {
  return fail(Code::invalid_subject, "The specified subject '{}' is not a valid subject: {}",
              excerpt(name.text()), reason);
}

}  // namespace

SubjectName::SubjectName(std::string_view text) {
  while (text.starts_with(default_prefix)) text.remove_prefix(default_prefix.size());
  if (text == ":.") return;
  const bool unterminated = is_qualified(text) && text.find(':', 1) == std::string_view::npos;
  assign(text, unterminated ? ":" : "");
}

SubjectName::SubjectName(const SubjectName& parent, std::string_view text) {
  if (is_qualified(text)) {
    *this = SubjectName(text);
  } else {
    assign(parent.prefix(), text);
  }
}

Result<SubjectName> SubjectName::for_context(std::string_view name) {
  if (name.starts_with(':')) name.remove_prefix(1);
  if (name.ends_with(':')) name.remove_suffix(1);
  if (name.find(':') != std::string_view::npos) {
    return fail(Code::bad_request, "Context name '{}' cannot contain a colon", excerpt(name));
  }
  return SubjectName(fmt::format(":{}{}:", name.starts_with('.') ? "" : ".", name));
}

const SubjectName& SubjectName::global() {
  static const SubjectName name(":.__GLOBAL:");
  return name;
}

void SubjectName::assign(std::string_view head, std::string_view tail) {
  const size_t size = head.size() + tail.size();
  if (size == 0) return;
  shared_ = new (::operator new(sizeof(Header) + size)) Header{1, static_cast<uint32_t>(size)};
  std::ranges::copy(tail, std::ranges::copy(head, reinterpret_cast<char*>(shared_ + 1)).out);
}

std::string_view SubjectName::prefix() const {
  return is_qualified() ? text().substr(0, text().find(':', 1) + 1) : std::string_view();
}

std::string_view SubjectName::context_label() const {
  return is_qualified() ? prefix().substr(1, prefix().size() - 2) : ".";
}

Status SubjectName::validate_as_scope() const {
  if (has_control_character(text())) return invalid(*this, "it has a control character");
  if (text().starts_with(any_context)) return invalid(*this, "':*:' is a wildcard");
  if (unqualified() == "__GLOBAL" || unqualified() == "__EMPTY") {
    return invalid(*this, "the name is reserved");
  }
  return {};
}

Status SubjectName::validate_as_subject() const {
  if (prefix() == global().text()) return invalid(*this, "that context holds no schemas");
  return validate_as_scope();
}

}  // namespace tenet::registry
