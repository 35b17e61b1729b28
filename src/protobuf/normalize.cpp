#include "protobuf/normalize.h"

#include <algorithm>
#include <functional>
#include <tuple>

#include "base/text.h"
#include "protobuf/numbers.h"
#include "protobuf/options.h"
#include "protobuf/printer.h"

namespace tenet::protobuf {
namespace {

using Kind = Value::Kind;

// Is given each list of options, with the scope in which its names are looked up.
using OptionVisitor = std::function<void(Options&, std::string_view scope)>;

void visit_options(Scope& scope, std::string_view name, const OptionVisitor& visit) {
  visit(scope.options, name);
  for (Extend& block : scope.extends) {
    for (Field& field : block.fields) visit(field.options, name);
  }
  for (Enum& type : scope.enums) {
    const std::string inner = qualify(name, type.name);
    visit(type.options, inner);
    for (Constant& constant : type.constants) visit(constant.options, inner);
  }
  for (Message& message : scope.messages) {
    const std::string inner = qualify(name, message.name);
    for_each_field(message, [&](Field& field) { visit(field.options, inner); });
    for (Oneof& oneof : message.oneofs) visit(oneof.options, inner);
    for (Ranges& ranges : message.extensions) visit(ranges.options, inner);
    visit_options(message, inner, visit);
  }
}

void visit_all_options(File& file, const OptionVisitor& visit) {
  visit_options(file, file.package, visit);
  for (Service& service : file.services) {
    visit(service.options, file.package);
    for (Rpc& rpc : service.rpcs) visit(rpc.options, file.package);
  }
}

// Sorts the items by a list of their places, which is far less code than a sort for each type.
template <class Item, class Less>
void sort_stably(std::vector<Item>& items, Less less) {
  if (std::ranges::is_sorted(items, less)) return;
  std::vector<size_t> order(items.size());
  for (size_t i = 0; i < order.size(); ++i) order[i] = i;
  const std::function<bool(size_t, size_t)> by_item = [&](size_t a, size_t b) {
    return a < b ? !less(items[b], items[a]) : less(items[a], items[b]);
  };
  std::sort(order.begin(), order.end(), by_item);
  std::vector<Item> sorted;
  sorted.reserve(items.size());
  for (const size_t place : order) sorted.push_back(std::move(items[place]));
  items = std::move(sorted);
}

void sort_paths(std::vector<std::string>& paths) {
  sort_stably(paths, Utf16Less());
  paths.erase(std::unique(paths.begin(), paths.end()), paths.end());
}

size_t size_of(const Value& value) {
  size_t bytes = 1 + value.key.size() + value.text.size();
  for (const Value& item : value.items) bytes += size_of(item);
  return bytes;
}

class Normalizer {
 public:
  explicit Normalizer(const Program& program)
      : program_(program), steps_(program.budget()), bytes_(program.limits.schema_bytes) {}

  Result<File> run() {
    File file = program_.file();
    if (file.syntax == Syntax::proto2) file.syntax = Syntax::unstated;
    sort_paths(file.imports);
    sort_paths(file.public_imports);
    visit_all_options(file,
                      [&](Options& options, std::string_view scope) { normalize(options, scope); });
    normalize_scope(file);
    for (Service& service : file.services) {
      for (Rpc& rpc : service.rpcs) {
        spell_in_full(rpc.request);
        spell_in_full(rpc.response);
      }
    }
    if (steps_.used_up()) return steps_.exceeded();
    if (bytes_.used_up()) return text_too_long(program_.limits);
    if (unresolved_) return fail(Code::invalid_schema, "{}", undefined_type(*unresolved_));
    if (misused_entry_ != nullptr) {
      return fail(Code::invalid_schema,
                  "The message '{}' is marked map_entry, so it cannot be a oneof member, an "
                  "extension, a map's value or part of an rpc",
                  excerpt(misused_entry_->full_name));
    }
    return file;
  }

 private:
  // An entry message is folded away, and only a message's own fields can become maps.
  void forbid_entry(const TypeName& type) {
    if (type.target != nullptr && type.target->key != nullptr) misused_entry_ = type.target;
  }

  void spell_in_full(TypeName& type) {
    forbid_entry(type);
    if (type.target == nullptr) {
      if (!unresolved_) unresolved_ = type;
    } else if (bytes_.spend(type.target->full_name.size())) {
      type.text = "." + std::string(type.target->full_name);
    }
  }

  const Extension* find_extension(std::string_view scope, std::string_view name) {
    const Extension* found = program_.find_extension(scope, name, steps_);
    return found != nullptr && bytes_.spend(found->full_name.size()) ? found : nullptr;
  }

  void normalize(Value& value, std::string_view scope) {
    if (value.kind == Kind::number && !bytes_.used_up()) {
      value.text = normalize_number(value.text);
      std::ignore = bytes_.spend(value.text.size());
    }
    if (value.kind == Kind::map) sort_keys(value.items, scope);
    for (Value& item : value.items) {
      normalize(item, scope);
      if (item.kind != Kind::list || item.items.size() != 1) continue;
      Value only = std::move(item.items.front());
      only.key = std::move(item.key);
      item = std::move(only);
    }
    // A list that held only an empty one has just become that.
    if (value.kind == Kind::map) drop_empty_lists(value.items);
  }

  static void drop_empty_lists(std::vector<Value>& items) {
    std::erase_if(items, [](const Value& v) { return v.kind == Kind::list && v.items.empty(); });
  }

  void sort_keys(std::vector<Value>& items, std::string_view scope) {
    drop_empty_lists(items);
    for (Value& item : items) {
      if (!item.key.starts_with('[')) continue;
      if (const auto* found = find_extension(scope, item.key.substr(1, item.key.size() - 2))) {
        item.key = fmt::format("[{}]", found->full_name);
      }
    }
    sort_stably(items, [](const Value& a, const Value& b) { return a.key < b.key; });
    const auto repeats = std::ranges::unique(items, {}, &Value::key);
    items.erase(repeats.begin(), repeats.end());
  }

  void normalize(Options& options, std::string_view scope) {
    for (Option& option : options) {
      const auto* found = option.name.custom ? find_extension(scope, option.name.text) : nullptr;
      if (found == nullptr) continue;
      option.name.text = found->full_name;
      fold_path(option);
    }
    sort_stably(options,
                [](const Option& a, const Option& b) { return a.name.text < b.name.text; });
    Options merged;
    for (auto first = options.begin(); first != options.end();) {
      const auto last = std::find_if(
          first, options.end(), [&](const Option& o) { return o.name.text != first->name.text; });
      const Extension* extension = program_.find_extension("", first->name.text, steps_);
      if (extension != nullptr && extension->field->label != Label::repeated) {
        merged.push_back(merge({first, last}));
      } else {
        std::move(first, last, std::back_inserter(merged));
      }
      first = last;
    }
    for (Option& option : merged) normalize(option.value, scope);
    options = std::move(merged);
  }

  // One range a statement, in order, with names last.
  void normalize(std::vector<Ranges>& statements) {
    std::vector<Ranges> singles;
    for (Ranges& statement : statements) {
      size_t option_bytes = 0;
      for (const Option& o : statement.options)
        option_bytes += o.name.text.size() + size_of(o.value);
      if (!bytes_.spend(option_bytes * (statement.items.size() - 1))) return;
      for (Range& range : statement.items) {
        if (range.last == range.first) range.last.reset();
        singles.push_back({{std::move(range)}, statement.options});
      }
    }
    const auto order = [](const Ranges& single) {
      const Range& range = single.items.front();
      return std::tuple(range.name, range.first, range.last ? std::to_string(*range.last) : "");
    };
    sort_stably(singles, [&](const Ranges& a, const Ranges& b) { return order(a) < order(b); });
    statements = std::move(singles);
  }

  void normalize(std::vector<Field>& fields) {
    for (Field& field : fields) {
      const Type* target = field.type.target;
      if (field.map_key.empty() && !field.group && target != nullptr && target->key != nullptr) {
        if (!bytes_.spend(target->value->type.text.size())) return;
        field.label = Label::none;
        field.map_key = target->key->type.text;
        field.type = target->value->type;
      }
      if (field.group || find_scalar(field.type.text) != nullptr) continue;
      // Confluent quirk: the value type of a map need not resolve.
      if (field.map_key.empty() || field.type.target != nullptr) spell_in_full(field.type);
    }
    sort_stably(fields, [](const Field& a, const Field& b) { return a.number < b.number; });
  }

  // One block for each extended message.
  void normalize(std::vector<Extend>& blocks) {
    std::vector<Extend> united;
    std::unordered_map<const Type*, size_t> places;
    for (Extend& block : blocks) {
      if (block.fields.empty()) continue;
      for (const Field& field : block.fields) forbid_entry(field.type);
      const auto [place, is_new] = places.emplace(block.extendee.target, united.size());
      if (is_new) spell_in_full(united.emplace_back(Extend{block.extendee}).extendee);
      std::ranges::move(block.fields, std::back_inserter(united[place->second].fields));
    }
    for (Extend& block : united) normalize(block.fields);
    blocks = std::move(united);
  }

  void normalize(Message& message) {
    if (map_entry_fields(message).first != nullptr) {
      message.implied = true;
      return;
    }
    normalize(message.reserved);
    normalize(message.extensions);
    normalize(message.fields);
    std::erase_if(message.oneofs, [](const Oneof& oneof) { return oneof.fields.empty(); });
    for (Oneof& oneof : message.oneofs) {
      for (const Field& field : oneof.fields) forbid_entry(field.type);
      normalize(oneof.fields);
    }
    sort_stably(message.oneofs, [](const Oneof& a, const Oneof& b) { return rank(a) < rank(b); });
    normalize_scope(message);
  }

  // Confluent quirk: a group does not count towards its oneof's place.
  static int32_t rank(const Oneof& oneof) {
    const auto plain = std::ranges::find_if(oneof.fields, [](const Field& f) { return !f.group; });
    return (plain != oneof.fields.end() ? *plain : oneof.fields.front()).number;
  }

  void normalize_scope(Scope& scope) {
    for (Message& message : scope.messages) normalize(message);
    for (Enum& type : scope.enums) {
      normalize(type.reserved);
      sort_stably(type.constants, [](const Constant& a, const Constant& b) {
        return std::tie(a.number, a.name) < std::tie(b.number, b.name);
      });
    }
    normalize(scope.extends);
  }

  const Program& program_;
  Budget steps_;
  Budget bytes_;  // Stops a copy from growing far past what may be printed.
  std::optional<TypeName> unresolved_;
  const Type* misused_entry_ = nullptr;
};

void remove_extension_blocks(Scope& scope) {
  scope.extends.clear();
  for (Message& message : scope.messages) {
    message.extensions.clear();
    remove_extension_blocks(message);
  }
}

}  // namespace

Result<File> normalized(const Program& program) { return Normalizer(program).run(); }

File without_extensions(File file) {
  remove_extension_blocks(file);
  visit_all_options(file, [](Options& options, std::string_view /*scope*/) {
    std::erase_if(options, [](const Option& option) {
      return option.name.custom && !option.name.text.starts_with("confluent.");
    });
  });
  return file;
}

}  // namespace tenet::protobuf
