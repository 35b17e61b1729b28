#include "jsonschema/jsonschema.h"

#include <algorithm>
#include <iostream>
#include <map>
#include <set>

#include "json/parse.h"
#include "json/writer.h"
#include "jsonschema/validator.h"
#include "support/cases.h"
#include "support/results.h"

namespace tenet::jsonschema {
namespace {

namespace fs = std::filesystem;
using test::cases_folder;
using test::must;
using test::read_file;

json::Array read_list(const fs::path& file) {
  return *must(json::parse(read_file(file))).if_array();
}
const std::string& text_at(const json::Value& object, std::string_view key) {
  return *object.find(key)->if_string();
}
const json::Array& list_at(const json::Value& object, std::string_view key) {
  return *object.find(key)->if_array();
}
bool flag_at(const json::Value& object, std::string_view key) {
  return *object.find(key)->if_bool();
}

Incompatibilities differences(const Schema& reader, const Schema& writer,
                              Policy policy = Policy::strict) {
  Budget budget(Limits().check_steps);
  return must(check(reader, writer, {.policy = policy}, budget));
}

// The cases list harmless changes too; these are their kinds.
bool is_harmless(std::string_view kind) {
  const auto has = [kind](std::string_view part) { return kind.find(part) != std::string::npos; };
  if (has("MAX")) return has("_INCREASED") || has("_REMOVED");
  if (kind.starts_with("MIN") || has("_MINIMUM")) return has("_DECREASED") || has("_REMOVED");
  if (has("ADDITIONAL_") || has("UNEVALUATED_")) return has("_ADDED") || has("_EXTENDED");
  if (has("_CONTENT_MODEL")) {
    return has("_IS_COVERED") || has("_WITH_EMPTY") || has("_WITH_FALSE") ||
           has("REMOVED_FROM_OPEN") || has("ADDED_TO_CLOSED") ||
           (has("_UNOPEN") && (has("OPTIONAL") || has("DEFAULT")));
  }
  if (has("DEPENDENCY") || has("PRODUCT") || has("NOT_TYPE"))
    return has("_NARROWED") || has("_REMOVED");
  return has("_REMOVED") || has("_EXTENDED") || has("_REDUCED") || has("DEFAULT") || has("TITLE") ||
         has("DESCRIPTION") || kind == "ID_CHANGED";
}

TEST(JsonSchemaConformance, ConfluentVerdictsKindsAndPaths) {
  size_t total = 0;
  size_t strict = 0;
  size_t lenient = 0;
  size_t reasons = 0;
  for (const char* file :
       {"diff-schema-examples.json", "diff-schema-examples-2020-12.strict.json",
        "diff-combined-schema-examples.json", "diff-combined-schema-examples-2020-12.json"}) {
    for (const json::Value& example : read_list(cases_folder() / "confluent-diff/json" / file)) {
      SCOPED_TRACE(json::to_text(example));
      const auto schema = [&](std::string_view key) {
        return must(parse({json::to_text(*example.find(key))}, {.strict = true}));
      };
      const Schema writer = schema("original_schema");
      const Schema reader = schema("update_schema");
      std::multiset<std::string> expected;
      for (const json::Value& change : list_at(example, "changes")) {
        const std::string& text = *change.if_string();
        if (!is_harmless(text.substr(0, text.find(' ')))) expected.insert(text);
      }
      std::multiset<std::string> found;
      for (const auto& each : differences(reader, writer))
        found.insert(each.kind + " " + each.path);
      EXPECT_EQ(found, expected);

      const char* lenient_key =
          example.find("compatible_lenient") ? "compatible_lenient" : "compatible";
      const bool lenient_agrees =
          differences(reader, writer, Policy::lenient).empty() == flag_at(example, lenient_key);
      EXPECT_TRUE(lenient_agrees);
      ++total;
      strict += found.empty() == flag_at(example, "compatible") ? 1 : 0;
      lenient += lenient_agrees ? 1 : 0;
      reasons += found == expected ? 1 : 0;
    }
  }
  std::cout << fmt::format(
      "JSON Schema verdicts, of {}: {} STRICT, {} LENIENT, {} with the same kinds and paths\n",
      total, strict, lenient, reasons);
  EXPECT_EQ(total, 263);
  EXPECT_EQ(strict, total);
}

// Owns the texts that its imports view.
struct Library {
  std::map<std::string, std::string> texts;

  [[nodiscard]] std::vector<Import> imports() const {
    std::vector<Import> all;
    all.reserve(texts.size());
    for (const auto& [name, text] : texts) all.push_back({{name}, text});
    return all;
  }
};

size_t passed_in_group(const json::Value& group, const std::string& dialect,
                       std::span<const Import> remotes) {
  json::Value source = *group.find("schema");
  if (source.if_object() && !source.find("$schema")) source.set("$schema", dialect);
  const auto schema = parse({json::to_text(source), remotes}, {.strict = true});
  EXPECT_TRUE(schema) << schema.error().message;
  if (!schema) return 0;
  return std::ranges::count_if(list_at(group, "tests"), [&](const json::Value& example) {
    Budget budget(Limits().check_steps);
    const Validation result = validate(*schema, *example.find("data"), budget);
    const bool passed = result && result->has_value() != flag_at(example, "valid");
    EXPECT_TRUE(passed) << text_at(example, "description")
                        << (result ? "" : result.error().message);
    return passed;
  });
}

TEST(JsonSchemaConformance, OfficialTestSuite) {
  const fs::path suite = cases_folder() / "json-schema-suite";
  Library remotes;
  for (const auto& file : fs::recursive_directory_iterator(suite / "remotes")) {
    if (!file.is_regular_file()) continue;
    const fs::path name = file.path().lexically_relative(suite / "remotes");
    remotes.texts["http://localhost:1234/" + name.string()] = read_file(file);
  }
  const std::vector<Import> imports = remotes.imports();
  const std::map<std::string, std::string> drafts = {{"draft4", "draft-04"},
                                                     {"draft6", "draft-06"},
                                                     {"draft7", "draft-07"},
                                                     {"draft2019-09", "draft/2019-09"},
                                                     {"draft2020-12", "draft/2020-12"}};
  size_t total = 0;
  size_t passed = 0;
  for (const auto& [folder, draft] : drafts) {
    for (const auto& file : fs::directory_iterator(suite / "tests" / folder)) {
      for (const json::Value& group : read_list(file)) {
        SCOPED_TRACE(file.path().string() + ": " + text_at(group, "description"));
        total += list_at(group, "tests").size();
        passed += passed_in_group(group, "https://json-schema.org/" + draft + "/schema", imports);
      }
    }
  }
  std::cout << fmt::format("JSON Schema test suite: {} of {}\n", passed, total);
  EXPECT_EQ(total, 4942);
  EXPECT_EQ(passed, total);
}

TEST(JsonSchemaConformance, RealSchemas) {
  struct Version {
    std::string text;
    Library closure;
  };
  const fs::path folder = cases_folder() / "real-schemas";
  std::map<std::string, Version> latest;
  size_t total = 0;
  size_t passed = 0;
  for (const json::Value& entry : read_list(folder / "manifest.json")) {
    if (text_at(entry, "type") != "JSON") continue;
    SCOPED_TRACE(text_at(entry, "file"));
    Version version{read_file(folder / text_at(entry, "file"))};
    for (const json::Value& reference : list_at(entry, "references")) {
      const Version& target = latest.at(text_at(reference, "subject"));
      version.closure.texts.insert(target.closure.texts.begin(), target.closure.texts.end());
      version.closure.texts[text_at(reference, "name")] = target.text;
    }
    const std::vector<Import> imports = version.closure.imports();
    const Schema schema = must(parse({version.text, imports}, {.strict = true}));
    const std::string canonical = canonical_text(schema);
    const Schema stored = must(parse({canonical, imports}, {}));
    const Schema normalized =
        must(parse({must(normalized_text(schema)), imports}, {.strict = true}));
    const bool holds = canonical_text(stored) == canonical && equivalent(schema, stored) &&
                       differences(schema, stored).empty() &&
                       differences(schema, normalized).empty();
    EXPECT_TRUE(holds);
    ++total;
    passed += holds ? 1 : 0;
    latest[text_at(entry, "subject")] = std::move(version);
  }
  std::cout << fmt::format("Real JSON Schemas: {} of {}\n", passed, total);
  EXPECT_EQ(total, 50);
}

}  // namespace
}  // namespace tenet::jsonschema
