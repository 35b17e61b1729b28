#include "avro/avro.h"

#include <algorithm>
#include <iostream>
#include <map>

#include "avro/fingerprint.h"
#include "base/text.h"
#include "json/parse.h"
#include "support/cases.h"
#include "support/results.h"

namespace tenet::avro {
namespace {

using test::cases_folder;
using test::must;
using test::read_file;

const ParseOptions strict{.strict = true};

void expect_stable_text(const Source& source) {
  const auto reparse = [&](const std::string& text) {
    return must(parse({text, source.imports}, {}));
  };
  const Schema schema = must(parse(source, strict));
  const std::string canonical = canonical_text(schema);
  const std::string normal = must(normalized_text(schema));
  EXPECT_EQ(canonical_text(reparse(canonical)), canonical);
  EXPECT_EQ(canonical_text(reparse(normal)), normal);
  EXPECT_EQ(must(normalized_text(reparse(normal))), normal);

  const Schema inlined = must(parse({must(formatted_text(schema, "resolved"))}, strict));
  EXPECT_TRUE(equivalent(schema, inlined));
  Budget budget(Limits().check_steps);
  EXPECT_TRUE(must(check(schema, inlined, {}, budget)).empty());
}

TEST(AvroConformance, CanonicalFormsAndFingerprints) {
  std::istringstream lines(read_file(cases_folder() / "avro/data/schema-tests.txt"));
  std::string form;
  int forms = 0;
  int fingerprints = 0;
  for (std::string line; std::getline(lines, line);) {
    std::string value = line.substr(std::min(line.find(' '), line.size()));
    if (line.starts_with("<<INPUT")) {
      if (value.empty()) {
        while (std::getline(lines, line) && line != "INPUT") value += line;
      }
      form = parsing_canonical_form(must(parse({value}, strict)));
    } else if (line.starts_with("<<canonical")) {
      EXPECT_EQ(form, trim(value));
      ++forms;
    } else if (line.starts_with("<<fingerprint")) {
      EXPECT_EQ(static_cast<int64_t>(crc64_fingerprint(form)), std::stoll(value)) << form;
      ++fingerprints;
    }
  }
  EXPECT_EQ(forms, 34);
  EXPECT_EQ(fingerprints, 26);
  std::cout << "Avro: " << forms << " canonical forms, " << fingerprints << " fingerprints\n";
}

TEST(AvroConformance, ApacheSchemas) {
  int count = 0;
  for (const auto& file : std::filesystem::directory_iterator(cases_folder() / "avro/schemas")) {
    SCOPED_TRACE(file.path());
    expect_stable_text({read_file(file.path())});
    ++count;
  }
  EXPECT_EQ(count, 6);
  std::cout << "Avro: " << count << " of Apache's schemas\n";
}

TEST(AvroConformance, RealSchemas) {
  const std::filesystem::path folder = cases_folder() / "real-schemas";
  const json::Value manifest = must(json::parse(read_file(folder / "manifest.json")));
  const auto text_of = [](const json::Value& object, std::string_view key) {
    return *object.find(key)->if_string();
  };
  // For each subject's latest version: its references, dependencies first, and then its own text.
  std::map<std::string, std::vector<std::string>> closures;
  int count = 0;
  for (const json::Value& entry : *manifest.if_array()) {
    if (text_of(entry, "type") != "AVRO") continue;
    SCOPED_TRACE(text_of(entry, "file"));
    std::vector<std::string> texts;
    for (const json::Value& reference : *entry.find("references")->if_array()) {
      for (const std::string& text : closures.at(text_of(reference, "subject"))) {
        if (std::ranges::find(texts, text) == texts.end()) texts.push_back(text);
      }
    }
    std::vector<Import> imports;
    imports.reserve(texts.size());
    for (const std::string& text : texts) imports.push_back({{}, text});
    const std::string own = read_file(folder / text_of(entry, "file"));
    expect_stable_text({own, imports});
    texts.push_back(own);
    closures[text_of(entry, "subject")] = texts;
    ++count;
  }
  EXPECT_EQ(count, 54);
  std::cout << "Avro: " << count << " real schemas\n";
}

}  // namespace
}  // namespace tenet::avro
