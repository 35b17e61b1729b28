#include <tenet/serde/provider.h>

#include "base/text.h"
#include "cli/files/schema_file.h"
#include "cli/line_reader.h"
#include "cli/output.h"
#include "cli/schema_options.h"

namespace tenet::cli {
namespace {

struct ValidateRequest {
  std::string format;
  std::string data = "-";
  size_t max_errors = 20;
  Properties properties;
};

Result<serde::Validator> validator_for(ValidateRequest& request) {
  const std::string path = request.properties.at("value.schema.file");
  if (path == "-" && request.data == "-") {
    return fail(Code::invalid_setting, "The schema and the data cannot both be standard input");
  }
  const bool is_guess = request.format.empty();
  const std::optional<Format> named = format_by_extension(path);
  if (is_guess) request.format = named == Format::protobuf ? "protobuf" : "avro";
  serde::Setup setup{request.properties};
  if (setup.properties.contains("value.refs")) {
    TENET_ASSIGN(setup.provider, open_registry(setup.properties));
  }
  TENET_ASSIGN(const std::optional<serde::TextSchema> schema, schema_in(setup, request.format));
  Result<serde::Validator> validator = serde::Validator::create(*schema, setup.provider.get());
  if (validator) return validator;
  const bool may_be_other = is_guess && named != Format::avro && named != Format::protobuf;
  return fail(validator.error().code, "{}: {}{}", input_name(path), validator.error().message,
              may_be_other ? " (it was read as Avro; --format names another kind)" : "");
}

Status run(ValidateRequest& request) {
  TENET_ASSIGN(const serde::Validator validator, validator_for(request));
  TENET_ASSIGN(Input input, Input::open(request.data));
  LineReader lines(std::move(input));
  size_t records = 0;
  size_t misfits = 0;
  for (; misfits < request.max_errors; ++records) {
    TENET_ASSIGN(const std::optional<std::string_view> line, lines.next());
    if (!line) break;
    if (const Status valid = validator.validate(*line); !valid) {
      report(lines.at_line(lines.number(), valid.error()));
      ++misfits;
    }
  }
  if (misfits > 0) {
    return fail(Code::invalid_data, "Invalid records: {} of {}{}", misfits, records,
                misfits == request.max_errors ? "; stopped there (see --max-errors)" : "");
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
  add_property_alias(options, "schema", "FILE", properties, "value.schema.file", "The schema")
      .required();
  options.add_choice("format", {"avro", "json", "protobuf"}, request.format,
                     "The kind of schema [protobuf for a .proto file, otherwise avro]");
  add_property_alias(options, "message", "NAME", properties, "value.schema.full.name",
                     "Protobuf: the full name of the message [the file's first]");
  add_property_alias(
      options, "references", "JSON", properties, "value.refs",
      R"(Schemas to fetch from the registry: [{"name":..,"subject":..,"version":..}])");
  add_url(options, properties);
  options.add_number("max-errors", request.max_errors, INT64_MAX,
                     "Stop after this many bad records");
  options.add_example("tenet validate --schema parcel.avsc parcels.jsonl");
  options.add_example("tenet validate --format json --schema load.json < loads.jsonl");
  if (const std::optional<Exit> exit = options.parse(arguments)) return *exit;
  return conclude(run(request));
}

}  // namespace tenet::cli
