#include <tenet/serde/provider.h>

#include "base/text.h"
#include "cli/line_reader.h"
#include "cli/output.h"
#include "cli/schema_input.h"
#include "cli/schema_options.h"
#include "client/property_reader.h"

namespace tenet::cli {
namespace {

struct ValidateRequest {
  std::string schema;
  std::string data = "-";
  size_t max_errors = 20;
  Properties properties;
};

// As a JSON Schema it would accept every record.
Status require_schema(const SchemaFile& file) {
  if (!file.is_other_json) return {};
  return fail(
      Code::invalid_schema,
      "It has neither an Avro type nor a keyword of JSON Schema. If it is one, pass --format json");
}

// Each referenced file stands as the one version of a subject named like its reference.
api::Content content_with_local_references(const LocalSchema& schema) {
  api::Content content{{schema.content.format}, schema.content.text};
  for (const Link& link : schema.links) {
    if (link.file != nullptr) content.attributes.references.push_back({link.name, link.name, 1});
  }
  return content;
}

Result<serde::Validator> with_local_references(const ValidateRequest& request,
                                               const FileOptions& files) {
  TENET_ASSIGN(const SchemaInput input, files.read(request.schema));
  if (const Status is_schema = require_schema(input.schema->content); !is_schema)
    return input.refusal(is_schema.error());
  TENET_ASSIGN(const std::vector<const Link*> closure, closure_of(*input.schema));
  std::vector<RegisteredSchema> schemas;
  for (const Link* link : closure) {
    RegisteredSchema& schema = schemas.emplace_back();
    schema.subject = link->name;
    schema.version = 1;
    schema.id = static_cast<int32_t>(schemas.size());
    schema.content = content_with_local_references(*link->file);
  }
  TENET_ASSIGN(const auto provider, serde::memory_provider(std::move(schemas)));
  const client::PropertyReader reader(request.properties, "");
  Result<serde::Validator> validator = serde::Validator::create(
      {content_with_local_references(*input.schema), reader.text("value.schema.full.name")},
      provider.get());
  if (!validator) return input.refusal(validator.error());
  return validator;
}

Result<serde::Validator> with_registered_references(const ValidateRequest& request,
                                                    const FileOptions& files) {
  const auto in_file = [&](const Error& error) {
    return Error{error.code, fmt::format("{}: {}", input_name(request.schema), error.message)};
  };
  TENET_ASSIGN(std::string text, read_text(request.schema));
  TENET_ASSIGN(const SchemaFile file,
               parse_schema_file(request.schema, std::move(text), files.format).map_error(in_file));
  TENET_TRY(require_schema(file).map_error(in_file));
  serde::Setup setup{request.properties};
  setup.properties["value.schema"] = file.text;
  TENET_ASSIGN(setup.provider, open_registry(setup.properties));
  TENET_ASSIGN(const auto schema, schema_in(setup, api::name_of(file.format)));
  return serde::Validator::create(*schema, setup.provider.get()).map_error(in_file);
}

Result<serde::Validator> validator_for(const ValidateRequest& request, const FileOptions& files) {
  if (request.schema == "-" && request.data == "-") {
    return fail(Code::invalid_setting, "The schema and the data cannot both be standard input");
  }
  return request.properties.contains("value.refs") ? with_registered_references(request, files)
                                                   : with_local_references(request, files);
}

Status run(const ValidateRequest& request, const FileOptions& files) {
  TENET_ASSIGN(const serde::Validator validator, validator_for(request, files));
  TENET_ASSIGN(Input input, Input::open(request.data));
  LineReader lines(std::move(input));
  size_t records = 0;
  size_t misfits = 0;
  bool is_laid_out = false;
  for (; misfits < request.max_errors; ++records) {
    TENET_ASSIGN(const std::optional<std::string_view> line, lines.next());
    if (!line) break;
    if (const Status valid = validator.validate(*line); !valid) {
      report(lines.at_line(lines.number(), valid.error()));
      is_laid_out = is_laid_out || trim(*line) == "{" || trim(*line) == "[";
      ++misfits;
    }
  }
  if (misfits > 0) {
    return fail(Code::invalid_data, "Invalid records: {} of {}{}{}", misfits, records,
                misfits == request.max_errors ? "; stopped there (see --max-errors)" : "",
                is_laid_out ? ". Each record must be on one line, as `jq -c` prints it" : "");
  }
  TENET_TRY(write_output(fmt::format("Valid records: {}\n", records)));
  return {};
}

}  // namespace

Exit validate(Arguments arguments) {
  ValidateRequest request;
  Properties& properties = request.properties;
  Options options("validate", "Check lines of JSON against a schema, as `tenet produce` would");
  options
      .add_text("data", "DATA", request.data, "A file with one record a line; - is standard input")
      .positional();
  options.add_text("schema", "FILE", request.schema, "The schema").required();
  const FileOptions files(options);
  add_property_alias(options, "message", "NAME", properties, "value.schema.full.name",
                     "Protobuf: the full name of the message [the file's first]");
  add_property_alias(
      options, "references", "JSON", properties, "value.refs",
      R"(Schemas to fetch from the registry: [{"name":..,"subject":..,"version":..}])");
  add_url(options, properties);
  options.add_number("max-errors", request.max_errors, INT64_MAX,
                     "Stop after this many bad records");
  options.add_example("tenet validate --schema parcel.avsc parcels.jsonl");
  options.add_example("tenet validate --schema load.json < loads.jsonl");
  if (const std::optional<Exit> exit = options.parse(arguments)) return *exit;
  return conclude(run(request, files));
}

}  // namespace tenet::cli
