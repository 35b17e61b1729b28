// The text that Java's Avro prints, and therefore Confluent.
#include "avro/print.h"

#include "avro/avro.h"
#include "avro/outline.h"
#include "base/text.h"
#include "json/writer.h"

namespace tenet::avro {
namespace {

// Recursion is safe: `parse` refuses a schema whose text would nest too deeply.
class Printer {
 public:
  Printer(const Schema& schema, References references, Substitute substitute = {})
      : schema_(schema),
        references_(references),
        substitute_(std::move(substitute)),
        defined_(schema.nodes().size()) {}

  std::string print(NodeId type, std::string_view space) && {
    text_.reserve(1024);
    write_type(type, space);
    return std::move(text_);
  }

  std::string print(const Field& field, std::string_view space) && {
    write_field(field, space);
    return std::move(text_);
  }

 private:
  void write_type(NodeId id, std::string_view space) {
    const Node& node = schema_[id];
    ++depth_;
    if (is_named(node.type)) {
      write_named(id, space);
    } else if (node.type == Type::union_) {
      out_.begin_array();
      for (const NodeId branch : node.branches) write_type(branch, space);
      out_.end_array();
    } else if (is_primitive(node.type) && node.properties.empty()) {
      out_.string(type_name(node.type));
    } else {
      out_.begin_object().key("type").string(type_name(node.type));
      if (!is_primitive(node.type)) {
        out_.key(node.type == Type::array ? "items" : "values");
        write_type(node.element, space);
      }
      write_properties(node.properties);
      out_.end_object();
    }
    --depth_;
  }

  void write_named(NodeId id, std::string_view outer_space) {
    const Node& node = schema_[id];
    // Away from their first use, names can chain definitions to any depth.
    const bool is_too_deep = substitute_ && depth_ > Limits().json_depth;
    if (defined_[id] || is_too_deep || (node.is_reference && references_ == References::named)) {
      return write_name(node.name, outer_space);
    }
    defined_[id] = true;
    if (const auto text = substitute_ ? substitute_(node) : std::nullopt) {
      out_.raw(*text);
      return;
    }
    const std::string_view space = namespace_of(node.name);
    out_.begin_object().key("type").string(node.is_error ? "error" : type_name(node.type));
    out_.key("name").string(node.short_name());
    if (space != outer_space) out_.key("namespace").string(space);
    if (node.doc) out_.key("doc").string(*node.doc);
    if (node.type == Type::record) {
      out_.key("fields").begin_array();
      for (const Field& field : node.fields) write_field(field, space);
      out_.end_array();
    } else if (node.type == Type::enumeration) {
      out_.key("symbols").strings(node.symbols);
      if (node.default_symbol) out_.key("default").string(node.symbols[*node.default_symbol]);
    } else {
      out_.key("size").integer(node.size);
    }
    write_properties(node.properties);
    if (!node.aliases.empty()) {
      out_.key("aliases").begin_array();
      for (const std::string& alias : node.aliases) write_name(alias, space);
      out_.end_array();
    }
    out_.end_object();
  }

  // Confluent quirk: a name outside any namespace is written bare, even inside one.
  void write_name(std::string_view full_name, std::string_view space) {
    const std::string_view own_space = namespace_of(full_name);
    const std::string_view name = short_name_of(full_name);
    const bool is_short = own_space.empty() || (own_space == space && !type_named(name));
    out_.string(is_short ? name : full_name);
  }

  void write_field(const Field& field, std::string_view space) {
    out_.begin_object().key("name").string(field.name).key("type");
    write_type(field.type, space);
    if (field.doc) out_.key("doc").string(*field.doc);
    if (field.default_value) out_.key("default").value(*field.default_value);
    if (field.order != Order::ascending) out_.key("order").string(order_name(field.order));
    if (!field.aliases.empty()) out_.key("aliases").strings(field.aliases);
    write_properties(field.properties);
    out_.end_object();
  }

  void write_properties(const json::Object& properties) {
    for (const json::Member& member : properties) out_.key(member.key).value(member.value);
  }

  const Schema& schema_;
  References references_;
  Substitute substitute_;
  std::vector<bool> defined_;
  size_t depth_ = 0;
  std::string text_;
  json::Writer out_{text_};
};

}  // namespace

std::string canonical_text(const Schema& schema) {
  return Printer(schema, References::named).print(schema.root(), "");
}

Result<std::string> formatted_text(const Schema& schema, std::string_view format) {
  const bool resolved = equals_ignoring_case(format, "resolved");
  return Printer(schema, resolved ? References::inlined : References::named)
      .print(schema.root(), "");
}

std::string type_text(const Schema& schema, NodeId type, std::string_view space,
                      const Substitute& substitute) {
  return Printer(schema, References::inlined, substitute).print(type, space);
}

std::string field_text(const Schema& schema, const Field& field, std::string_view space,
                       const Substitute& substitute) {
  return Printer(schema, References::inlined, substitute).print(field, space);
}

}  // namespace tenet::avro
