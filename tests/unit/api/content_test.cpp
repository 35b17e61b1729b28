#include "api/content.h"

#include "api/requests.h"
#include "json/parse.h"
#include "support/results.h"

namespace tenet::api {
namespace {

using test::fails_with;
using test::must;

Result<SchemaRequest> request(std::string_view body) {
  return SchemaRequest::from_json(must(json::parse(body)));
}

std::string guid(std::string_view text, std::string_view attributes) {
  return guid_of(must(request(attributes)).content.attributes, text).text();
}

TEST(Guid, IsConfluentsHashOfTheContent) {
  EXPECT_EQ(guid(R"("string")", "{}"), "095d71cf-1255-6b9d-5e33-0ad575b3df5d");
  EXPECT_EQ(guid(R"("string")", R"({"metadata":{}})"), "cecc02e2-232b-87f1-1b0c-aa0e70dbb74d");
  EXPECT_EQ(
      guid(R"("string")", R"({"metadata":{"properties":{"owner":"ops","confluent:version":2}}})"),
      "8c28d059-94e6-6eac-0129-8a50211bbe96");
  EXPECT_EQ(guid(R"({"type":"record","name":"User","fields":[{"name":"a","type":"Addr"}]})",
                 R"({"references":[{"name":"Addr","subject":"addr","version":1}]})"),
            "4169972b-8d63-6239-ef44-edd7210e057b");
  EXPECT_EQ(guid(R"({"type":"string"})",
                 R"({"ruleSet":{"domainRules":[{"name":"r","type":"CEL","expr":"true"}]}})"),
            "812b1b9e-1084-d769-a28f-a7cc8f983134");
}

TEST(Guid, ParsesWithOrWithoutDashes) {
  const Guid random = Guid::random();
  std::string text = random.text();
  EXPECT_EQ(Guid::parse(text), random);
  EXPECT_EQ(Guid::parse(text.substr(1) + "0"), std::nullopt);
  std::erase(text, '-');
  EXPECT_EQ(Guid::parse(text), random);
  EXPECT_EQ(Guid::parse("g" + text.substr(1)), std::nullopt);
}

TEST(SchemaRequest, AnErrorNamesThePathOfTheField) {
  EXPECT_TRUE(fails_with(request(R"({"references":[{},{"version":"x"}]})"), Code::bad_request,
                         "Field /references/1/version: 'x' is not a 32-bit integer"));
  EXPECT_TRUE(fails_with(request(R"({"schemaType":"CSV"})"), Code::invalid_schema, "AVRO, JSON"));
  EXPECT_TRUE(fails_with(request(R"({"schema":{}})"), Code::bad_request, "not an object"));
}

}  // namespace
}  // namespace tenet::api
