#include <algorithm>

#include "api/codec.h"
#include "explain/structure.h"
#include "json/parse.h"

namespace tenet::explain {
namespace {

constexpr size_t most_depth = 48;
// A type is written out at each use, so a tree can be vastly larger than its schema.
constexpr size_t most_bytes = 2 << 20;
// Without its top level a tree says next to nothing.
constexpr size_t most_top_level_bytes = 16 << 20;

void write_own_members(json::Writer& out, const Field& field) {
  api::write_member(out, "name", field.name);
  out.key("type").string(field.type);
  api::write_member(out, "number", field.number);
  if (field.required) out.key("required").boolean(true);
  api::write_member(out, "doc", field.doc);
  if (field.default_value) {
    // Avro allows a bare NaN, which is not JSON.
    const std::string text = json::to_text(*field.default_value);
    out.key("default").raw(json::parse(text) ? text : api::to_json(text));
  }
  api::write_member(out, "aliases", field.aliases);
  api::write_member(out, "symbols", field.symbols);
  api::write_member(out, "properties", field.properties);
}

class TreeWriter {
 public:
  TreeWriter(const Structure& structure, size_t depth) : structure_(structure), depth_(depth) {}

  // Nothing if it is too large, which the root alone never is.
  std::optional<std::string> text() {
    if (!write(structure_.root)) return std::nullopt;
    return std::move(text_);
  }

  // The most groups that were open at once.
  [[nodiscard]] size_t deepest() const { return deepest_; }

 private:
  bool write(const Field& field) {
    if (text_.size() > (depth_ > 1 ? most_bytes : most_top_level_bytes)) return false;
    write_own_members(out_.begin_object(), field);
    if (field.group && std::ranges::count(open_, *field.group) > 0) {
      out_.key("recursive").boolean(true);
    } else if (field.group && open_.size() == depth_) {
      out_.key("truncated").boolean(true);
    } else if (field.group) {
      open_.push_back(*field.group);
      deepest_ = std::max(deepest_, open_.size());
      out_.key("fields").begin_array();
      for (const Field& member : structure_.groups[*field.group]) {
        if (!write(member)) return false;
      }
      out_.end_array();
      open_.pop_back();
    }
    out_.end_object();
    return true;
  }

  const Structure& structure_;
  size_t depth_;
  size_t deepest_ = 0;
  std::vector<size_t> open_;
  std::string text_;
  json::Writer out_{text_};
};

}  // namespace

// A large tree is cut at one depth everywhere, so that its first field cannot crowd out the rest.
void write_field_tree(json::Writer& out, const Structure& structure) {
  for (size_t depth = most_depth;;) {
    TreeWriter writer(structure, depth);
    if (const auto text = writer.text()) {
      out.raw(*text);
      return;
    }
    // A cut below all that was written would fail at the same place.
    do {
      depth = depth * 2 / 3;
    } while (depth > 1 && depth >= writer.deepest());
  }
}

}  // namespace tenet::explain
