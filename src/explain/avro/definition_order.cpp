#include "explain/avro/definition_order.h"

#include <unordered_map>
#include <unordered_set>

#include "avro/schema.h"
#include "explain/json_text.h"
#include "json/writer.h"

namespace tenet::avro::advice {
namespace {

using explain::JsonSpan;

// Mends the first definition that is out of place: one after a use changes places with that use,
// and a second one becomes a name.
class Hoister {
 public:
  Hoister(std::string_view text, Budget& budget) : text_(text), budget_(budget) {}

  std::optional<std::string> run() && {
    visit(&text_.root(), "");
    return text_.changed() ? std::optional(text_.edited()) : std::nullopt;
  }

 private:
  struct Use {
    const JsonSpan* span;
    std::string space;
  };

  static std::string full_name(const std::string& name, const std::string& space) {
    return space.empty() || name.find('.') != std::string::npos ? name : space + "." + name;
  }

  void visit(const JsonSpan* type, const std::string& space) {
    if (type == nullptr || text_.changed() || !budget_.spend(4 + space.size() / 8)) return;
    if (type->opener == '"') {
      const std::string name = text_.string(type);
      if (!type_named(name)) uses_.try_emplace(full_name(name, space), Use{type, space});
    } else if (type->opener == '[') {
      for (const JsonSpan& branch : type->parts) visit(&branch, space);
    } else {
      const std::optional<Type> kind = type_named(text_.string(type->find("type")));
      if (kind == Type::array || kind == Type::map) {
        visit(type->find(kind == Type::array ? "items" : "values"), space);
      } else if (kind && is_named(*kind)) {
        visit_definition(*type, space);
      }
    }
  }

  void visit_definition(const JsonSpan& type, const std::string& space) {
    const JsonSpan* own_space = type.find("namespace");
    const std::string written = text_.string(type.find("name"));
    const std::string name =
        full_name(written, own_space != nullptr ? text_.string(own_space) : space);
    if (!defined_.insert(name).second) {
      text_.replace(type, json::to_text(name));
    } else if (const auto use = uses_.find(name); use != uses_.end()) {
      std::string definition(text_.source(type));
      if (own_space == nullptr && full_name(written, use->second.space) != name) {
        definition.insert(1, text_.spaced(fmt::format("\"namespace\":{},", json::to_text(space))));
      }
      text_.replace(*use->second.span, definition);
      text_.replace(type, json::to_text(name));
    } else if (const JsonSpan* fields = type.find("fields")) {
      const std::string inner(namespace_of(name));
      for (const JsonSpan& field : fields->parts) visit(field.find("type"), inner);
    }
  }

  explain::JsonText text_;
  Budget& budget_;
  std::unordered_map<std::string, Use> uses_;
  std::unordered_set<std::string> defined_;
};

}  // namespace

std::string with_definitions_first(std::string text, Budget& budget) {
  // Each move can deepen the text, and scanning it recurses.
  constexpr int most_moves = 16;
  for (int move = 0; move < most_moves && budget.spend(text.size() / 4); ++move) {
    std::optional<std::string> moved = Hoister(text, budget).run();
    if (!moved) break;
    text = std::move(*moved);
  }
  return text;
}

}  // namespace tenet::avro::advice
