// Runs each target on its seeds, among which are the inputs that once found a fault.
#include <filesystem>
#include <fstream>
#include <set>
#include <sstream>

#include <gtest/gtest.h>

#include "fuzz/splice.h"
#include "fuzz/targets.h"
#include "json/parse.h"

namespace tenet::fuzz {
namespace {

void replay(const char* folder, void (*target)(std::string_view)) {
  size_t count = 0;
  for (const auto& file :
       std::filesystem::directory_iterator(std::filesystem::path(TENET_FUZZ_SEEDS) / folder)) {
    std::ostringstream input;
    input << std::ifstream(file.path(), std::ios::binary).rdbuf();
    EXPECT_NO_THROW(target(input.str())) << file.path();
    ++count;
  }
  EXPECT_GT(count, 0U);
}

TEST(FuzzSeeds, AvroFormat) { replay("avro_format", avro_format); }
TEST(FuzzSeeds, JsonSchemas) { replay("json_schemas", json_schemas); }
TEST(FuzzSeeds, ProtobufSchemas) { replay("protobuf_schemas", protobuf_schemas); }
TEST(FuzzSeeds, Records) { replay("records", records); }
TEST(FuzzSeeds, Requests) { replay("requests", requests); }
TEST(FuzzSeeds, Files) { replay("files", files); }

TEST(Splice, MakesManyTextsThatStillParse) {
  std::set<std::string> valid;
  for (unsigned seed = 1; seed <= 300; ++seed) {
    const std::string text = splice(R"({"a":[1,{"b":2}],"c":"x,\"y"})", R"({"d":[3,4]})", seed);
    if (json::parse(text)) valid.insert(text);
  }
  EXPECT_GT(valid.size(), 30U);
}

}  // namespace
}  // namespace tenet::fuzz
