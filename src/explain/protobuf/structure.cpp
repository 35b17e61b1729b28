// A .proto file as the fields and types that every format shares. Its members are its messages,
// enums, extensions and services; a nested one is named like "Order.Line".
#include "explain/protobuf/structure.h"

#include <algorithm>
#include <array>
#include <tuple>

#include "base/text.h"
#include "explain/field_cost.h"
#include "explain/protobuf/wording.h"
#include "json/parse.h"
#include "protobuf/members.h"
#include "protobuf/printer.h"

namespace tenet::protobuf::advice {
namespace {

using Shown = explain::Field;

std::string on_one_line(std::string_view text) {
  std::string line;
  for (const std::string_view part : split(text, '\n')) line.append(trim(part)) += ' ';
  return std::string(trim(line));
}

std::string name_of(const Option& option) {
  const auto text = [](const NamePart& part) {
    const std::string_view name =
        std::string_view(part.text).substr(part.text.starts_with('.') ? 1 : 0);
    return part.custom ? fmt::format("({})", name) : part.text;
  };
  std::string name = text(option.name);
  for (const NamePart& part : option.path) name += "." + text(part);
  return name;
}

json::Value default_of(const Value& value) {
  if (value.kind == Value::Kind::string || value.kind == Value::Kind::bytes) return value.text;
  Result<json::Value> literal = json::parse(value.text);
  return literal ? std::move(*literal) : json::Value(value.text);
}

class Describer {
 public:
  Describer(const Program& program, Budget& budget) : program_(program), budget_(budget) {}

  Result<explain::Structure> run() && {
    const File& file = program_.record_unit().file;
    structure_.root = root_of(program_.file());
    structure_.groups.emplace_back();
    add_declarations(file, "");
    for (const Service& service : file.services) add_service(service);
    // Imports can chain messages to any depth, so they are queued.
    while (!pending_.empty() && !budget_.used_up()) {
      const auto [message, owner] = pending_.back();
      pending_.pop_back();
      std::vector<Shown> fields = fields_of(*message, *owner);
      structure_.groups[groups_[message]] = std::move(fields);
    }
    if (budget_.used_up()) return budget_.exceeded();
    return std::move(structure_);
  }

 private:
  // What is said twice is listed.
  void note(Shown& shown, const std::string& key, std::string_view text) {
    if (!budget_.spend(8 + text.size() / 8)) return;
    std::string& value = shown.properties[key];
    value.append(value.empty() ? "" : ", ").append(text);
  }

  Shown root_of(const File& file) {
    constexpr std::array syntaxes{"proto2", "proto2", "proto3", "edition 2023"};
    Shown root{.type = "file", .group = 0};
    note(root, "syntax", syntaxes[static_cast<size_t>(file.syntax)]);
    if (!file.package.empty()) note(root, "package", file.package);
    for (auto [key, paths] :
         {std::pair("imports", file.imports), {"public imports", file.public_imports}}) {
      std::ranges::sort(paths);
      for (const std::string& path : paths) note(root, key, path);
    }
    add_options(root, file.options);
    return root;
  }

  // Comments are not stored, so the only docs are those in Confluent's options.
  void add_options(Shown& shown, const Options& options, const std::string& owner = "") {
    for (const Option& option : options) {
      const std::string name = name_of(option);
      const bool is_meta = owner.empty() && name.starts_with("(confluent.");
      Value value = option.value;
      if (const Value* doc = is_meta ? value.find("doc") : nullptr) {
        shown.doc = doc->text;
        std::erase_if(value.items, [](const Value& item) { return item.key == "doc"; });
        if (value.items.empty()) continue;
      }
      if (is_meta && name.ends_with(").doc")) {
        shown.doc = value.text;
      } else if (owner.empty() && name == "default") {
        shown.default_value = default_of(value);
      } else {
        note(shown, owner.empty() ? name : fmt::format("{} of {}", name, owner),
             value.kind == Value::Kind::string ? value.text : on_one_line(value_text(value)));
      }
    }
  }

  void add_ranges(Shown& shown, const std::string& key, const std::vector<Ranges>& statements) {
    std::vector<std::pair<int64_t, std::string>> items;
    for (const Ranges& statement : statements) {
      for (const Range& range : statement.items) {
        const std::string text = ranges_text("", {{range}, {}});
        items.emplace_back(range.first, trim(std::string_view(text).substr(0, text.rfind(';'))));
      }
      add_options(shown, statement.options, key);
    }
    std::ranges::sort(items);
    for (const auto& [first, text] : items) note(shown, key, text);
  }

  void add_symbols(Shown& shown, const Enum& type) {
    if (!budget_.spend(4 * type.constants.size())) return;
    for (const Constant& constant : type.constants) {
      shown.symbols.push_back(fmt::format("{} = {}", constant.name, constant.number));
    }
  }

  size_t group_of(const Message& message, const File& owner) {
    const auto [known, is_new] = groups_.try_emplace(&message, structure_.groups.size());
    if (is_new) pending_.emplace_back(&message, &owner);
    return is_new ? add_group({}) : known->second;
  }

  size_t add_group(std::vector<Shown> members) {
    structure_.groups.push_back(std::move(members));
    return structure_.groups.size() - 1;
  }

  void declare(Shown shown) { structure_.groups.front().push_back(std::move(shown)); }

  void add_declarations(const Scope& scope, std::string_view outer) {
    const File& file = program_.record_unit().file;
    for (const Message& message : scope.messages) {
      if (map_entry_fields(message).first != nullptr || !budget_.spend(20 + outer.size() / 8))
        continue;
      const std::string name = qualify(outer, message.name);
      Shown shown{.name = name, .type = "message", .group = group_of(message, file)};
      add_options(shown, message.options);
      add_ranges(shown, "reserved", message.reserved);
      add_ranges(shown, "extensions", message.extensions);
      for (const Oneof& oneof : message.oneofs) add_options(shown, oneof.options, oneof.name);
      if (!message.implied) declare(std::move(shown));
      add_declarations(message, name);
    }
    for (const Enum& type : scope.enums) {
      if (!budget_.spend(20 + outer.size() / 8)) return;
      Shown shown{.name = qualify(outer, type.name), .type = "enum"};
      add_symbols(shown, type);
      add_options(shown, type.options);
      add_ranges(shown, "reserved", type.reserved);
      for (const Constant& constant : type.constants)
        add_options(shown, constant.options, constant.name);
      declare(std::move(shown));
    }
    for (const Extend& block : scope.extends) {
      for (const Field& field : block.fields) {
        if (!budget_.spend(outer.size() / 8)) return;
        Shown shown = field_of(MemberMaker()(field), file);
        shown.name = qualify(outer, field.name);
        // Those of different messages may share a number, so it cannot pair them.
        note(shown, "number", std::to_string(*std::exchange(shown.number, std::nullopt)));
        note(shown, "extends", spelled(program_, block.extendee));
        declare(std::move(shown));
      }
    }
  }

  void add_service(const Service& service) {
    std::vector<Shown> methods;
    for (const Rpc& rpc : service.rpcs) {
      Shown& shown = methods.emplace_back(Shown{
          .name = rpc.name,
          .type = fmt::format("({}{}) returns ({}{})", rpc.streams_request ? "stream " : "",
                              spelled(program_, rpc.request), rpc.streams_response ? "stream " : "",
                              spelled(program_, rpc.response))});
      add_options(shown, rpc.options);
    }
    Shown shown{.name = service.name, .type = "service", .group = add_group(std::move(methods))};
    add_options(shown, service.options);
    declare(std::move(shown));
  }

  // By number, since the order of declaration means nothing.
  std::vector<Shown> fields_of(const Message& message, const File& owner) {
    std::vector<Shown> fields;
    if (!budget_.spend(owner.options.size())) return fields;
    for (const Member& member : MemberMaker(owner).all_of(message)) {
      if (!budget_.used_up()) fields.push_back(field_of(member, owner));
    }
    return fields;
  }

  Shown field_of(const Member& member, const File& owner) {
    const Field& field = *member.field;
    Shown shown{.name = field.name,
                .type = spelled(program_, field),
                .number = field.number,
                .required = member.required};
    if (!budget_.spend(20 + shown.type.size() / 8)) return shown;
    if (member.oneof != nullptr) note(shown, "oneof", member.oneof->name);
    if (field.label == Label::optional && owner.syntax == Syntax::proto3)
      note(shown, "label", "optional");
    add_options(shown, field.options);
    if (const Type* type = shape_of(field).type->target) {
      if (type->message != nullptr) shown.group = group_of(*type->message, type->unit->file);
      if (type->enumeration != nullptr) add_symbols(shown, *type->enumeration);
    }
    std::ignore = budget_.spend(explain::steps_to_keep(shown));
    return shown;
  }

  const Program& program_;
  Budget& budget_;
  explain::Structure structure_;
  std::unordered_map<const Message*, size_t> groups_;
  std::vector<std::pair<const Message*, const File*>> pending_;
};

}  // namespace

Result<explain::Structure> structure_of(const Program& program, Budget& budget) {
  return Describer(program, budget).run();
}

}  // namespace tenet::protobuf::advice
