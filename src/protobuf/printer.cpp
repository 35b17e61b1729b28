#include "protobuf/printer.h"

#include <algorithm>
#include <array>

namespace tenet::protobuf {
namespace {

using Kind = Value::Kind;

// Confluent escapes an apostrophe in an option's value, but not in a path or a reserved name.
std::string string_literal(std::string_view text,
                           std::string_view special = "\a\b\f\n\r\t\v\\\"'") {
  std::string out = "\"";
  for (const char c : text) {
    const size_t index = special.find(c);
    if (index != std::string_view::npos) out += '\\';
    out += index == std::string_view::npos ? c : "abfnrtv\\\"'"[index];
  }
  return out + '"';
}

std::string quoted_name(std::string_view text) {
  return string_literal(text, "\a\b\f\n\r\t\v\\\"");
}

bool is_group(const Field& field) { return field.group.has_value(); }

class Printer {
 public:
  explicit Printer(size_t max_bytes) : max_bytes_(max_bytes) {}

  std::optional<std::string> run(const File& file) && {
    constexpr std::array syntax_lines{"", "syntax = \"proto2\";", "syntax = \"proto3\";",
                                      "edition = \"2023\";"};
    if (file.syntax != Syntax::unstated) line(syntax_lines[static_cast<int>(file.syntax)]);
    if (!file.package.empty()) line("package ", file.package, ";");
    if (!file.imports.empty() || !file.public_imports.empty()) line();
    for (const auto& path : file.imports) line("import ", quoted_name(path), ";");
    for (const auto& path : file.public_imports) line("import public ", quoted_name(path), ";");
    if (!file.options.empty()) line();
    for (const Option& option : file.options) option_statement(option);
    if (has_types(file)) line();
    types(file);
    if (!file.extends.empty()) line();
    for (const Extend& block : file.extends) extend(block, file);
    if (!file.services.empty()) line();
    for (const Service& block : file.services) service(block);
    if (out_.size() > max_bytes_) return std::nullopt;
    return std::move(out_);
  }

  template <class Print>
  static std::string part(Print print_part) {
    Printer printer(SIZE_MAX);
    print_part(printer);
    return std::move(printer.out_);
  }

  void append(std::string_view text) {
    if (out_.size() > max_bytes_) return;
    // Confluent quirk: empty lines are indented too.
    if (at_line_start_) out_.append(2 * depth_, ' ');
    out_ += text;
    at_line_start_ = false;
  }

  template <class... Parts>
  void write(const Parts&... parts) {
    (append(parts), ...);
  }

  template <class... Parts>
  void line(const Parts&... parts) {
    write(parts..., "\n");
    at_line_start_ = true;
  }

  // The first section of a block ends the opening line; each later one follows an empty line.
  template <class Body>
  void section(bool present, Body body) {
    if (!present) return;
    line();
    ++depth_;
    body();
    --depth_;
  }

  template <class Item, class Print>
  void section_of(const std::vector<Item>& items, Print print_item) {
    section(!items.empty(), [&] { std::ranges::for_each(items, print_item); });
  }

  template <class Item, class Print>
  void one_per_line(std::string_view open, const std::vector<Item>& items, std::string_view close,
                    Print print_item) {
    write(open);
    section(true, [&] {
      for (const Item& item : items) {
        print_item(item);
        line(&item == &items.back() ? "" : ",");
      }
    });
    write(close);
  }

  template <class Item, class Print>
  void in_brackets(const std::vector<Item>& items, Print print_item) {
    if (items.size() != 1) return one_per_line("[", items, "]", print_item);
    write("[");
    print_item(items.front());
    write("]");
  }

  void value(const Value& shown) {
    switch (shown.kind) {
      case Kind::word:
      case Kind::number: return write(shown.text);
      case Kind::string: return write(string_literal(shown.text));
      case Kind::bytes: return write("\"", shown.text, "\"");
      case Kind::list:
        return one_per_line("[", shown.items, "]", [&](const Value& item) { value(item); });
      case Kind::map:
        return one_per_line("{", shown.items, "}", [&](const Value& item) {
          write(item.key, ": ");
          value(item);
        });
    }
  }

  void name_part(const NamePart& part) {
    write(part.custom ? "(" : "", part.text, part.custom ? ")" : "");
  }

  void setting(const Option& option) {
    name_part(option.name);
    for (const NamePart& part : option.path) {
      write(".");
      name_part(part);
    }
    write(" = ");
    if (option.value.kind != Kind::list) return value(option.value);
    in_brackets(option.value.items, [&](const Value& item) { value(item); });
  }

  void option_statement(const Option& option) {
    write("option ");
    setting(option);
    line(";");
  }

  void option_section(const Options& options) {
    section_of(options, [&](const Option& option) { option_statement(option); });
  }

  void option_list(const Options& options) {
    if (options.empty()) return;
    write(" ");
    in_brackets(options, [&](const Option& option) { setting(option); });
  }

  void ranges(std::string_view keyword, const Ranges& statement) {
    for (const Range& range : statement.items) {
      write(&range == &statement.items.front() ? keyword : ",", " ");
      if (range.name) {
        write(range.bare ? *range.name : quoted_name(*range.name));
        continue;
      }
      write(std::to_string(range.first));
      if (!range.last) continue;
      write(" to ", *range.last < max_field_number ? std::to_string(*range.last) : "max");
    }
    option_list(statement.options);
    line(";");
  }

  void field(const Field& shown, const Scope& scope) {
    constexpr std::array labels{"", "optional ", "required ", "repeated "};
    write(labels[static_cast<int>(shown.label)]);
    if (shown.group) {
      write("group ", scope.messages[*shown.group].name);
    } else if (shown.map_key.empty()) {
      write(shown.type.text, " ", shown.name);
    } else {
      write("map<", shown.map_key, ", ", shown.type.text, "> ", shown.name);
    }
    write(" = ", std::to_string(shown.number));
    option_list(shown.options);
    if (shown.group) return message_body(scope.messages[*shown.group]);
    line(";");
  }

  void field_section(const std::vector<Field>& fields, const Scope& scope, bool groups) {
    const auto wanted = [&](const Field& candidate) { return is_group(candidate) == groups; };
    section(std::ranges::any_of(fields, wanted), [&] {
      for (const Field& candidate : fields) {
        if (wanted(candidate)) field(candidate, scope);
      }
    });
  }

  void oneof(const Oneof& block, const Scope& scope) {
    write("oneof ", block.name, " {");
    option_section(block.options);
    field_section(block.fields, scope, /*groups=*/false);
    field_section(block.fields, scope, /*groups=*/true);
    line("}");
  }

  void extend(const Extend& block, const Scope& scope) {
    write("extend ", block.extendee.text, " {");
    section_of(block.fields, [&](const Field& member) { field(member, scope); });
    line("}");
  }

  void message_body(const Message& message) {
    write(" {");
    section_of(message.reserved, [&](const Ranges& items) { ranges("reserved", items); });
    option_section(message.options);
    field_section(message.fields, message, /*groups=*/false);
    section_of(message.oneofs, [&](const Oneof& block) { oneof(block, message); });
    field_section(message.fields, message, /*groups=*/true);
    section_of(message.extensions, [&](const Ranges& items) { ranges("extensions", items); });
    section_of(message.extends, [&](const Extend& block) { extend(block, message); });
    section(has_types(message), [&] { types(message); });
    line("}");
  }

  void declare(const Message& message) {
    write("message ", message.name);
    message_body(message);
  }

  void enumeration(const Enum& type) {
    write("enum ", type.name, " {");
    section(!type.reserved.empty() || !type.options.empty() || !type.constants.empty(), [&] {
      for (const Ranges& items : type.reserved) ranges("reserved", items);
      for (const Option& option : type.options) option_statement(option);
      for (const Constant& constant : type.constants) {
        write(constant.name, " = ", std::to_string(constant.number));
        option_list(constant.options);
        line(";");
      }
    });
    line("}");
  }

  static bool has_types(const Scope& scope) {
    return !scope.enums.empty() || !std::ranges::all_of(scope.messages, &Message::implied);
  }

  void types(const Scope& scope) {
    for (const Message& message : scope.messages) {
      if (!message.implied) declare(message);
    }
    for (const Enum& type : scope.enums) enumeration(type);
  }

  void service(const Service& block) {
    write("service ", block.name, " {");
    option_section(block.options);
    section_of(block.rpcs, [&](const Rpc& rpc) {
      write("rpc ", rpc.name, rpc.streams_request ? " (stream " : " (", rpc.request.text);
      write(") returns (", rpc.streams_response ? "stream " : "", rpc.response.text, ")");
      if (rpc.options.empty()) return line(";");
      write(" {");
      option_section(rpc.options);
      line("};");
    });
    line("}");
  }

 private:
  size_t max_bytes_;
  std::string out_;
  size_t depth_ = 0;
  bool at_line_start_ = true;
};

}  // namespace

Result<std::string> print(const File& file, const Limits& limits) {
  std::optional<std::string> text = Printer(limits.schema_bytes).run(file);
  if (!text) return text_too_long(limits);
  return std::move(*text);
}

std::string declaration_text(const Field& field, const Scope& scope) {
  return Printer::part([&](Printer& printer) { printer.field(field, scope); });
}

std::string declaration_text(const Message& message) {
  return Printer::part([&](Printer& printer) { printer.declare(message); });
}

std::string declaration_text(const Enum& type) {
  return Printer::part([&](Printer& printer) { printer.enumeration(type); });
}

std::string ranges_text(std::string_view keyword, const Ranges& statement) {
  return Printer::part([&](Printer& printer) { printer.ranges(keyword, statement); });
}

std::string value_text(const Value& value) {
  return Printer::part([&](Printer& printer) { printer.value(value); });
}

Failure text_too_long(const Limits& limits) {
  return over_limit("bytes in the schema's text", limits.schema_bytes, "max-schema-bytes");
}

}  // namespace tenet::protobuf
