#include "explain/protobuf/restorer.h"

#include <algorithm>

#include "base/text.h"
#include "protobuf/printer.h"

namespace tenet::protobuf::advice {

void Restorer::restore_package() {
  const std::string& old = clash_.older().file().package;
  const std::string& now = clash_.newer().file().package;
  text.set_package(old);
  const std::string prefix = now.empty() ? "" : now + ".";
  text.respell_types([&](std::string_view word) -> std::optional<std::string> {
    const std::string_view dot = word.substr(0, word.starts_with('.') ? 1 : 0);
    word.remove_prefix(dot.size());
    if (!word.starts_with(prefix) || (dot.empty() && prefix.empty())) return std::nullopt;
    word.remove_prefix(prefix.size());
    if (own_type(clash_.newer(), word) == nullptr) return std::nullopt;
    return std::string(dot) + qualify(old, word);
  });
}

void Restorer::restore_name(const Type& renamed, const Type& old) {
  if (!seen_.insert(&old).second) return;
  text.respell_types([&](std::string_view word) -> std::optional<std::string> {
    if (word.find(renamed.message->name) == std::string_view::npos) return std::nullopt;
    std::string respelled;
    for (const std::string_view part : split(word, '.')) {
      respelled.append(part == renamed.message->name ? old.message->name : part) += '.';
    }
    respelled.pop_back();
    return respelled == word ? std::nullopt : std::optional(respelled);
  });
}

void Restorer::need_import(const Unit& old) {
  const File& file = clash_.newer().file();
  const auto has = [&](const auto& paths) {
    return std::ranges::find(paths, old.path) != paths.end();
  };
  if (!old.path.empty() && !has(file.imports) && !has(file.public_imports))
    text.add_import(old.path);
}

void Restorer::need_options(const Options& options) {
  const Program& older = clash_.older();
  for (const Option& option : options) {
    Budget budget = older.budget();
    const Extension* custom =
        option.name.custom ? older.find_extension(older.file().package, option.name.text, budget)
                           : nullptr;
    if (custom != nullptr) need_import(*custom->unit);
  }
}

void Restorer::need(const Type* old) {
  if (old == nullptr) return;
  if (!old->unit->path.empty()) return need_import(*old->unit);
  // A nested type comes back with the outermost one that is missing.
  const Type* missing = nullptr;
  for (std::string_view name = old->local_name(); !name.empty(); name = enclosing_name(name)) {
    if (own_type(clash_.newer(), name) == nullptr) missing = own_type(clash_.older(), name);
  }
  if (missing != nullptr && seen_.insert(missing).second) needed_.push_back(missing);
}

void Restorer::adapt(Field& field) {
  need(field.type.target);
  need_options(field.options);
  const Type* old = field.type.target;
  const Type* now = old != nullptr ? own_type(clash_.newer(), old->local_name()) : nullptr;
  if (now == nullptr || now->enumeration == nullptr) return;
  const std::vector<Constant>& constants = now->enumeration->constants;
  std::erase_if(field.options, [&](const Option& option) {
    return option.name.text == "default" &&
           std::ranges::find(constants, option.value.text, &Constant::name) == constants.end();
  });
}

void Restorer::adapt(Message& message) {
  need_options(message.options);
  for_each_field(message, [&](Field& field) { adapt(field); });
  for (Message& inner : message.messages) adapt(inner);
}

void Restorer::declare_needed() {
  while (!needed_.empty()) {
    const Type& type = *needed_.back();
    needed_.pop_back();
    const std::string_view scope = enclosing_name(type.local_name());
    if (type.message == nullptr) {
      text.add(scope, "", declaration_text(*type.enumeration));
      continue;
    }
    Message message = *type.message;
    adapt(message);
    if (!message.implied) text.add(scope, "", declaration_text(message));
  }
}

void Restorer::restore_type(const Type& old) {
  need(&old);
  declare_needed();
}

std::string Restorer::declaration_of(Field old, const Message& message, bool in_oneof) {
  adapt(old);
  declare_needed();
  const bool needs_label = clash_.newer().file().syntax <= Syntax::proto2 && old.map_key.empty();
  if (in_oneof) {
    old.label = Label::none;
  } else if (old.label == Label::none && needs_label) {
    old.label = Label::optional;
  }
  return declaration_text(old, message);
}

}  // namespace tenet::protobuf::advice
