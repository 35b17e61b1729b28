#include "protobuf/program.h"

#include <algorithm>

#include "protobuf/options.h"

namespace tenet::protobuf {
namespace {

// Every type repeats the names around it, so a long one would cost memory many times over.
constexpr size_t max_full_name_bytes = 2048;

template <class Symbol>
using Table = std::unordered_map<std::string, Symbol>;

template <class Symbol>
const Symbol* find_exactly(const Program& program, Table<Symbol> Program::* table,
                           const std::string& name) {
  if (const auto own = (program.*table).find(name); own != (program.*table).end()) {
    return &own->second;
  }
  if (program.built_in == nullptr) return nullptr;
  const Symbol* symbol = find_exactly(*program.built_in, table, name);
  const bool replaced = symbol != nullptr && program.imports.contains(symbol->unit->path);
  return replaced ? nullptr : symbol;
}

template <class Symbol>
const Symbol* find_from(const Program& program, Table<Symbol> Program::* table,
                        std::string_view scope, std::string_view name, Budget& budget) {
  if (name.starts_with('.')) {
    name.remove_prefix(1);
    scope = {};
  }
  while (budget.spend(3 + (scope.size() + name.size()) / 32)) {
    if (const Symbol* symbol = find_exactly(program, table, qualify(scope, name))) return symbol;
    if (scope.empty()) break;
    const size_t dot = scope.rfind('.');
    scope = scope.substr(0, dot == std::string_view::npos ? 0 : dot);
  }
  return nullptr;
}

class Linker {
 public:
  explicit Linker(Program& program) : program_(program), budget_(program.budget()) {}

  Result<const TypeName*> run() {
    for (const Unit& unit : program_.units) {
      if (!unit.path.empty()) program_.imports[unit.path] = &unit;
      TENET_TRY(index(unit, unit.file, unit.file.package));
    }
    for (Unit& unit : program_.units) {
      unresolved_ = nullptr;
      resolve_scope(unit.file, unit.file.package);
      for (Service& service : unit.file.services) {
        for (Rpc& rpc : service.rpcs) {
          resolve(rpc.request, unit.file.package);
          resolve(rpc.response, unit.file.package);
        }
      }
    }
    if (budget_.used_up()) return budget_.exceeded();
    return unresolved_;
  }

 private:
  // A later definition replaces an earlier one, so the schema's own file wins.
  template <class Symbol>
  Result<std::string_view> define(Table<Symbol>& table, std::string name, const Symbol& symbol) {
    if (name.size() > max_full_name_bytes) {
      return fail(Code::invalid_schema, "The full name '{}' is longer than {} bytes", excerpt(name),
                  max_full_name_bytes);
    }
    if (!budget_.spend(name.size())) return budget_.exceeded();
    const auto entry = table.insert_or_assign(std::move(name), symbol).first;
    return entry->second.full_name = entry->first;
  }

  Status index(const Unit& unit, const Scope& scope, std::string_view name) {
    for (const Message& message : scope.messages) {
      const auto [key, value] = map_entry_fields(message);
      TENET_ASSIGN(const auto inner, define(program_.types, qualify(name, message.name),
                                            Type{{}, &unit, &message, key, value}));
      TENET_TRY(index(unit, message, inner));
    }
    for (const Enum& type : scope.enums) {
      TENET_TRY(define(program_.types, qualify(name, type.name),
                       Type{.unit = &unit, .enumeration = &type}));
    }
    for (const Extend& block : scope.extends) {
      for (const Field& field : block.fields) {
        TENET_TRY(define(program_.extensions, qualify(name, field.name),
                         Extension{{}, &unit, &block, &field}));
      }
    }
    return {};
  }

  void resolve(TypeName& type, std::string_view scope) {
    type.target = program_.find_type(scope, type.text, budget_);
    if (type.target == nullptr && unresolved_ == nullptr) unresolved_ = &type;
  }

  void resolve(Field& field, std::string_view scope) {
    if (find_scalar(field.type.text) == nullptr) resolve(field.type, scope);
  }

  void resolve_scope(Scope& scope, std::string_view name) {
    for (Message& message : scope.messages) {
      const std::string inner = qualify(name, message.name);
      for_each_field(message, [&](Field& field) { resolve(field, inner); });
      resolve_scope(message, inner);
    }
    for (Extend& block : scope.extends) {
      if (!block.fields.empty()) resolve(block.extendee, name);
      for (Field& field : block.fields) resolve(field, name);
    }
  }

  Program& program_;
  Budget budget_;
  const TypeName* unresolved_ = nullptr;
};

}  // namespace

std::string_view Type::local_name() const {
  const std::string& package = unit->file.package;
  return full_name.substr(package.empty() ? 0 : package.size() + 1);
}

const Unit& Program::record_unit() const {
  const File& own = file();
  const bool only_forwards = own.messages.empty() && own.enums.empty() && own.extends.empty() &&
                             own.services.empty() && own.imports.empty() &&
                             own.public_imports.size() == 1;
  const Unit* target = only_forwards ? find_import(own.public_imports[0]) : nullptr;
  return target != nullptr ? *target : units.back();
}

Budget Program::budget() const {
  return Budget(std::max(limits.check_steps, Limits().check_steps));
}

const Unit* Program::find_import(std::string_view path) const {
  if (const auto found = imports.find(path); found != imports.end()) return found->second;
  return built_in != nullptr ? built_in->find_import(path) : nullptr;
}

const Type* Program::find_type(std::string_view scope, std::string_view name,
                               Budget& budget) const {
  return find_from(*this, &Program::types, scope, name, budget);
}

const Extension* Program::find_extension(std::string_view scope, std::string_view name,
                                         Budget& budget) const {
  return find_from(*this, &Program::extensions, scope, name, budget);
}

Result<const TypeName*> link(Program& program) { return Linker(program).run(); }

std::string undefined_type(const TypeName& type) {
  return fmt::format("Could not resolve type \"{}\". Define it, or add a reference to its file.",
                     excerpt(type.text));
}

std::pair<const Field*, const Field*> map_entry_fields(const Message& message) {
  const Value* marked = find_option(message.options, "map_entry");
  if (marked == nullptr || marked->text != "true") return {};
  const auto key = std::ranges::find(message.fields, "key", &Field::name);
  const auto value = std::ranges::find(message.fields, "value", &Field::name);
  if (key == message.fields.end() || value == message.fields.end()) return {};
  if (!is_map_key(key->type.text) || !value->map_key.empty() || value->group) return {};
  return {&*key, &*value};
}

}  // namespace tenet::protobuf
