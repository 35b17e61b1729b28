#include "avro/fingerprint.h"

#include "json/writer.h"

namespace tenet::avro {
namespace {

constexpr uint64_t crc_of_nothing = 0xc15d213aa4d7a795;

constexpr std::array<uint64_t, 256> crc_table = [] {
  std::array<uint64_t, 256> table{};
  for (size_t byte = 0; byte < table.size(); ++byte) {
    uint64_t crc = byte;
    for (int bit = 0; bit < 8; ++bit) crc = (crc >> 1) ^ ((crc & 1) != 0 ? crc_of_nothing : 0);
    table[byte] = crc;
  }
  return table;
}();

struct FormWriter {
  const Schema& schema;
  json::Writer out;
  std::vector<bool> defined;

  void write(NodeId id) {
    const Node& node = schema[id];
    if (is_primitive(node.type)) {
      out.string(type_name(node.type));
    } else if (node.type == Type::union_) {
      out.begin_array();
      for (const NodeId branch : node.branches) write(branch);
      out.end_array();
    } else if (defined[id]) {
      out.string(node.name);
    } else {
      defined[id] = is_named(node.type);
      out.begin_object();
      if (is_named(node.type)) out.key("name").string(node.name);
      out.key("type").string(type_name(node.type));
      write_contents(node);
      out.end_object();
    }
  }

  void write_contents(const Node& node) {
    switch (node.type) {
      case Type::enumeration: out.key("symbols").strings(node.symbols); return;
      case Type::fixed: out.key("size").integer(node.size); return;
      case Type::record:
        out.key("fields").begin_array();
        for (const Field& field : node.fields) {
          out.begin_object().key("name").string(field.name).key("type");
          write(field.type);
          out.end_object();
        }
        out.end_array();
        return;
      default: out.key(node.type == Type::array ? "items" : "values"); return write(node.element);
    }
  }
};

}  // namespace

std::string parsing_canonical_form(const Schema& schema) {
  std::string form;
  FormWriter{schema, json::Writer(form), std::vector<bool>(schema.nodes().size())}.write(
      schema.root());
  return form;
}

uint64_t crc64_fingerprint(std::string_view form) {
  uint64_t crc = crc_of_nothing;
  for (const char byte : form)
    crc = (crc >> 8) ^ crc_table[(crc ^ static_cast<uint8_t>(byte)) & 0xFF];
  return crc;
}

}  // namespace tenet::avro
