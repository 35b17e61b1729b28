// The small text formats that commands read.
#include <random>

#include "cli/config_file.h"
#include "cli/kafka_options.h"
#include "cli/line_splitter.h"
#include "cli/plain_type.h"
#include "support/results.h"

namespace tenet::cli {
namespace {

using test::fails_with;
using test::must;

std::string random_text(std::mt19937& random, std::string_view alphabet, size_t longest) {
  std::string text(random() % (longest + 1), ' ');
  for (char& c : text) c = alphabet[random() % alphabet.size()];
  return text;
}

std::string config(std::string_view text) {
  const Result<std::vector<ConfigEntry>> entries = parse_config(text);
  if (!entries) return entries.error().message;
  std::string shown;
  for (const auto& [name, value, line] : *entries)
    shown += fmt::format("{}:{}<{}>", line, name, value);
  return shown;
}

TEST(ConfigFile, ReadsValuesAndNamesFaults) {
  for (const auto& [text, expected] : std::initializer_list<std::pair<const char*, const char*>>{
           {"# why\r\n\r\n a = 1 # more\rb=2", "3:a<1>4:b<2>"},
           {"a = /my dir/#1", "1:a</my dir/#1>"},
           {R"("a" = "x # \"y\" \u00e9" # z)", "1:a<x # \"y\" é>"},
           {R"(a = 'C:\new')", R"(1:a<C:\new>)"},
           {"a = [::1]:80", "1:a<[::1]:80>"},
           {"a = [\n \"x\", # one\n 'http://[::1]:8', z,\n]\nb = []",
            "1:a<x,http://[::1]:8,z>5:b<>"},
           {"a = # nothing", "1:a<>"},
           {"\nlock-modes\n", "line 2: expected `name = value`"},
           {"a: 1", "line 1: expected `name = value`"},
           {"[serve]", "line 1: this file has no [sections]"},
           {"a = \"x\nb = \"y\"", "line 1: the closing quote is missing"},
           {"a = \"x\" y", "line 1: there is more text after the value"},
           {"a = [x, y", "line 1: expected , or ] in the list"},
           {"a = “x”", "line 1: use straight quotes"},
       }) {
    EXPECT_EQ(config(text), expected) << text;
  }
}

TEST(PropertiesFile, FollowsJava) {
  EXPECT_EQ(
      must(parse_properties(
          "# c\\\n! c\r\n a=1 \rb : 2\nc 3\nd\ne=x\\\n   #y\\\\\nf\\=g==\\u00e9\\ud83d\\ude00\n"
          "key.separator=,\\t \na=4\\")),
      (Properties{{"a", "4"},
                  {"b", "2"},
                  {"c", "3"},
                  {"d", ""},
                  {"e", "x#y\\"},
                  {"f=g", "=é😀"},
                  {"key.separator", ",\t "}}));
  EXPECT_TRUE(fails_with(parse_properties("a=1\nb=C:\\users"), Code::invalid_setting, "line 2"));
}

TEST(PropertiesFile, EscapedTextComesBackAndNoiseIsHarmless) {
  const uint32_t seed = std::random_device()();
  SCOPED_TRACE(testing::Message() << "seed " << seed);
  std::mt19937 random(seed);
  for (int i = 0; i < 5000; ++i) {
    const std::string noise = random_text(random, "au0 \t\r\n=:#!\\\"'[],", 24);
    std::string escaped = "null.marker=";
    for (const char c : noise) {
      escaped += c == '\n'              ? "\\n"
                 : c == '\r'            ? "\\u000d"
                 : std::isalnum(c) != 0 ? std::string{c}
                                        : std::string{'\\', c};
    }
    ASSERT_EQ(must(parse_properties(escaped)).at("null.marker"), noise);
    const Result<Properties> properties = parse_properties(noise);
    ASSERT_TRUE(properties || properties.error().message.starts_with("line ")) << noise;
    const Result<std::vector<ConfigEntry>> entries = parse_config(noise);
    ASSERT_TRUE(entries || entries.error().message.starts_with("line ")) << noise;
  }
}

TEST(JavaSettings, BecomeLibrdkafkas) {
  EXPECT_EQ(must(from_java_names({{"sasl.jaas.config",
                                   R"(x.PlainLoginModule required username="u" password="p=\"q";)"},
                                  {"ssl.truststore.location", "ca"},
                                  {"ssl.truststore.type", "PEM"},
                                  {"ssl.keystore.location", "me.p12"},
                                  {"ssl.endpoint.identification.algorithm", ""},
                                  {"max.request.size", "9000"},
                                  {"value.serializer", "x"}})),
            (Properties{{"sasl.username", "u"},
                        {"sasl.password", "p=\"q"},
                        {"ssl.ca.location", "ca"},
                        {"ssl.keystore.location", "me.p12"},
                        {"ssl.endpoint.identification.algorithm", "none"},
                        {"message.max.bytes", "9000"}}));
  EXPECT_TRUE(fails_with(from_java_names({{"ssl.truststore.location", "a.jks"}}),
                         Code::invalid_setting, "keytool"));
}

std::string split_line(std::string_view line, Properties properties = {}) {
  properties.insert({{"parse.key", "true"}, {"parse.headers", "true"}, {"null.marker", "NIL"}});
  LineParts parts;
  const Status done = LineSplitter::create(properties).and_then([&](const LineSplitter& splitter) {
    return splitter.split(line, parts);
  });
  if (!done) return done.error().message;
  std::string shown;
  for (const auto& [name, value] : parts.headers)
    shown += fmt::format("<{}={}>", name, value.value_or("?"));
  return fmt::format("{}|{}|{}", shown, parts.key.value_or("?"), parts.value.value_or("?"));
}

TEST(LineSplitter, CutsAtTheFirstSeparators) {
  EXPECT_EQ(split_line("a:1:2,b:NIL,c:\tk\tv\tw"), "<a=1:2><b=?><c=>|k|v\tw");
  EXPECT_EQ(split_line("NIL\tNIL\tNIL"), "|?|?");
  EXPECT_EQ(split_line("a:1;  b:2\tk\tv", {{"headers.separator", "; *"}}), "<a=1><b=2>|k|v");
  EXPECT_EQ(split_line("a:1|b:2\tk\tv", {{"headers.separator", "\\|"}}), "<a=1><b=2>|k|v");
  EXPECT_EQ(split_line("a\tv", {{"ignore.error", "true"}}), "<a=?>|?|v");
}

TEST(LineSplitter, NamesWhatIsWrong) {
  EXPECT_EQ(split_line("a:1\tv"), "No key separator found in line: expected a tab");
  EXPECT_EQ(split_line("a\tk\tv"), "No header key separator found in line: expected ':'");
  EXPECT_EQ(split_line("NIL:1\tk\tv"), "A header's name cannot be the null marker");
  for (const auto& [name, value] : Properties{{"key.separator", ""},
                                              {"headers.delimiter", ","},
                                              {"headers.separator", "x*"},
                                              {"parse.key", "yes"},
                                              {"null.marker", ":"}}) {
    EXPECT_TRUE(fails_with(LineSplitter::create({{name, value}}), Code::invalid_setting, name));
  }
}

TEST(PlainType, NumbersAreBigEndianAndBounded) {
  for (const auto& [type, text, bytes] :
       {std::tuple{PlainType::int16, "-32768", std::string("\x80\0", 2)},
        {PlainType::int32, "258", std::string("\0\0\1\2", 4)},
        {PlainType::int64, "-1", std::string(8, '\xff')}}) {
    std::string encoded;
    std::string decoded;
    must(append_encoded(type, text, encoded));
    must(append_decoded(type, bytes, decoded));
    EXPECT_EQ(encoded, bytes);
    EXPECT_EQ(decoded, text);
  }
  std::string out;
  EXPECT_TRUE(
      fails_with(append_encoded(PlainType::int16, "32768", out), Code::invalid_data, "16 bits"));
  EXPECT_TRUE(
      fails_with(append_decoded(PlainType::int32, "abc", out), Code::invalid_data, "4 bytes"));
}

}  // namespace
}  // namespace tenet::cli
