#include <algorithm>
#include <iostream>

#include <tenet/avro/container.h>
#include <tenet/avro/json.h>
#include <tenet/avro/single_object.h>

#include "support/cases.h"
#include "support/results.h"

namespace tenet::avro {
namespace {

using test::must;
using Lines = std::vector<std::string>;

std::string data_file(const std::string& name) { return test::cases_folder() / "avro/data" / name; }

Lines records_of(const std::string& name) {
  ContainerReader file = must(ContainerReader::open(data_file(name)));
  Lines lines;
  for (Value record; must(file.next(record));) lines.push_back(must(to_json(record)));
  return lines;
}

TEST(AvroConformance, ContainerFiles) {
  Lines weather;
  std::istringstream expected(test::read_file(data_file("weather.json")));
  for (std::string line; std::getline(expected, line);) weather.push_back(line);
  ASSERT_EQ(weather.size(), 5);
  int files = 0;
  for (const std::string variant : {"", "-deflate", "-snappy", "-zstd"}) {
    EXPECT_EQ(records_of("weather" + variant + ".avro"), weather) << variant;
    ++files;
  }
  EXPECT_TRUE(std::ranges::is_permutation(records_of("weather-sorted.avro"), weather));
  ++files;
  for (const auto& [name, count] : {std::pair("syncInMeta.avro", 6001),
                                    {"schemas/simple/data.avro", 3},
                                    {"schemas/withUnion/data.avro", 3}}) {
    EXPECT_EQ(records_of(name).size(), count) << name;
    ++files;
  }
  std::cout << "Avro: " << files << " container files\n";
}

TEST(AvroConformance, SingleObjectMessage) {
  const std::string message = test::read_file(data_file("messageV1/test_message.bin"));
  Value record;
  must(SingleObjectDecoder(must(Schema::load(data_file("messageV1/test_schema.avsc"))))
           .decode(message, record));
  EXPECT_EQ(must(record["id"].get<int>()), 42);
  EXPECT_EQ(must(record["name"].get<std::string>()), "Bill");
  EXPECT_EQ(must(record["tags"][1].get<std::string>()), "cat_hater");
  std::string again;
  must(encode_single_object(record, again));
  EXPECT_EQ(again, message);
  std::cout << "Avro: 1 single-object message\n";
}

}  // namespace
}  // namespace tenet::avro
