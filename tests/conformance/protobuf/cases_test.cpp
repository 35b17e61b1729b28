#include "support/cases.h"

#include <algorithm>
#include <deque>
#include <map>
#include <set>

#include "json/parse.h"
#include "protobuf/protobuf.h"
#include "support/results.h"

namespace tenet::protobuf {
namespace {

using test::must;
using test::read_file;

const std::string& text_of(const json::Value& object, std::string_view key) {
  return *object.find(key)->if_string();
}

json::Array list_of(const json::Value& object, std::string_view key) {
  const json::Value* list = object.find(key);
  return list != nullptr ? *list->if_array() : json::Array();
}

Schema side_of(const json::Value& entry, const std::string& side) {
  const auto folder = test::cases_folder() / "confluent-diff/protobuf";
  std::deque<std::string> texts;
  std::vector<Import> imports;
  for (const json::Value& dependency : list_of(entry, side + "_dependencies")) {
    const std::string& name = text_of(dependency, "name");
    if (name.starts_with("google/protobuf/")) continue;
    const bool is_inline = dependency.find("dependency") != nullptr;
    texts.push_back(is_inline ? text_of(dependency, "dependency") : read_file(folder / name));
    imports.push_back({{name, name, 1}, texts.back()});
  }
  const std::string& schema = text_of(entry, side + "_schema");
  return must(
      parse({schema.ends_with(".proto") ? read_file(folder / schema) : schema, imports}, {}));
}

std::set<std::string> harmful_changes(const json::Value& entry) {
  const std::set<std::string> harmful{"PACKAGE_CHANGED",
                                      "MESSAGE_REMOVED",
                                      "FIELD_KIND_CHANGED",
                                      "FIELD_SCALAR_KIND_CHANGED",
                                      "FIELD_NAMED_TYPE_CHANGED",
                                      "FIELD_NUMERIC_LABEL_CHANGED",
                                      "REQUIRED_FIELD_ADDED",
                                      "REQUIRED_FIELD_REMOVED",
                                      "ONEOF_FIELD_REMOVED",
                                      "MULTIPLE_FIELDS_MOVED_TO_ONEOF",
                                      "FIELD_MOVED_TO_EXISTING_ONEOF"};
  std::set<std::string> changes;
  for (const json::Value& change : list_of(entry, "changes")) {
    const std::string& text = *change.if_string();
    if (harmful.contains(text.substr(0, text.find(' ')))) changes.insert(text);
  }
  return changes;
}

TEST(ProtobufConformance, GivesConfluentsVerdictsKindsAndPaths) {
  int total = 0;
  int agreed = 0;
  for (const char* file : {"diff-schema-examples.json", "diff-schema-examples-with-meta.json"}) {
    const json::Value cases =
        must(json::parse(read_file(test::cases_folder() / "confluent-diff/protobuf" / file)));
    for (const json::Value& entry : *cases.if_array()) {
      SCOPED_TRACE(text_of(entry, "description"));
      Budget budget(Limits().check_steps);
      std::set<std::string> found;
      for (const auto& problem :
           must(check(side_of(entry, "update"), side_of(entry, "original"), {}, budget))) {
        found.insert(problem.kind + " " + problem.path);
      }
      const bool compatible = *entry.find("compatible")->if_bool();
      EXPECT_EQ(found.empty(), compatible);
      EXPECT_EQ(found, harmful_changes(entry));
      ++total;
      agreed += found.empty() == compatible && found == harmful_changes(entry) ? 1 : 0;
    }
  }
  fmt::print("Protobuf verdicts, with kinds and paths: {} of {}\n", agreed, total);
  EXPECT_EQ(total, 55);
}

bool is_stable(std::string_view text, const std::vector<Import>& imports) {
  const auto read = [&](std::string_view source) {
    return must(parse({source, imports}, {.strict = true, .validate_fields = true}));
  };
  const auto same = [](const std::string& a, const std::string& b, const char* what) {
    EXPECT_TRUE(a == b) << what;
    return a == b;
  };
  const Schema schema = read(text);
  const std::string canonical = canonical_text(schema);
  const std::string normal = must(normalized_text(schema));
  const Schema from_descriptor = read(must(formatted_text(schema, "serialized")));
  // A descriptor keeps no custom options, so these are left out of the comparison.
  const auto plain = [&](const Schema& any) {
    return must(normalized_text(read(must(formatted_text(any, "ignore_extensions")))));
  };
  return same(canonical_text(read(canonical)), canonical, "canonical text") &&
         same(must(normalized_text(read(normal))), normal, "normalised text") &&
         same(plain(from_descriptor), plain(schema), "serialized round trip");
}

TEST(ProtobufConformance, RealSchemasParseAndPrintStably) {
  const auto folder = test::cases_folder() / "real-schemas";
  const json::Value manifest = must(json::parse(read_file(folder / "manifest.json")));
  std::deque<std::string> texts;
  // By subject: the latest version's imports, then that version itself.
  std::map<std::string, std::vector<Import>> closures;
  int stable = 0;
  for (const json::Value& entry : *manifest.if_array()) {
    if (text_of(entry, "type") != "PROTOBUF") continue;
    SCOPED_TRACE(text_of(entry, "file"));
    std::vector<Import> imports;
    std::set<std::string> names;
    for (const json::Value& reference : list_of(entry, "references")) {
      std::vector<Import> closure = closures.at(text_of(reference, "subject"));
      closure.back().reference.name = text_of(reference, "name");
      for (const Import& import : closure) {
        if (names.insert(import.reference.name).second) imports.push_back(import);
      }
    }
    texts.push_back(read_file(folder / text_of(entry, "file")));
    stable += is_stable(texts.back(), imports) ? 1 : 0;
    imports.push_back({{}, texts.back()});
    closures[text_of(entry, "subject")] = imports;
  }
  fmt::print("Real Protobuf schemas: {} of {}\n", stable, texts.size());
  EXPECT_EQ(texts.size(), 47U);
}

}  // namespace
}  // namespace tenet::protobuf
