#include "codegen/codegen.h"

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <fstream>
#include <sstream>

#include "base/failure.h"
#include "base/text.h"
#include "codegen/header.h"

namespace tenet::codegen {
namespace {

Status check_namespace(std::string_view text) {
  if (text.empty()) return {};
  const std::vector<std::string_view> parts = split(text, ':');
  bool is_valid = parts.size() % 2 == 1;
  for (size_t i = 0; i < parts.size(); ++i)
    is_valid = is_valid && (i % 2 == 0 ? is_usable(parts[i]) : parts[i].empty());
  if (is_valid) return {};
  return fail(Code::invalid_setting, "'{}' is not a C++ namespace, such as acme::v2",
              excerpt(text));
}

Result<std::string> header_name(const std::string& file_name, const std::vector<Header>& earlier) {
  std::string name = std::filesystem::path(file_name).stem().string() + ".h";
  if (std::ranges::any_of(name,
                          [](unsigned char c) { return c < 0x20 || c == '"' || c == '\\'; })) {
    return fail(Code::invalid_setting,
                "An #include cannot name the header for '{}': rename the file", excerpt(file_name));
  }
  if (std::ranges::find(earlier, name, &Header::name) == earlier.end()) return name;
  return fail(Code::invalid_setting, "Two files would both become {}: rename one", name);
}

Status write_if_changed(const std::filesystem::path& path, const std::string& text) {
  std::ostringstream present;
  present << std::ifstream(path, std::ios::binary).rdbuf();
  if (present.view() == text) return {};
  if (std::ofstream(path, std::ios::binary) << text << std::flush) return {};
  return fail(Code::io_failed, "Cannot write {}: {}", path.string(), std::strerror(errno));
}

}  // namespace

Result<std::vector<Header>> generate(std::span<const SchemaFile> files,
                                     std::string_view outer_namespace) {
  TENET_TRY(check_namespace(outer_namespace));
  std::vector<Header> headers;
  std::vector<std::vector<const Shape*>> types;
  std::set<std::string> full_names;
  Catalog catalog;
  for (const SchemaFile& file : files) {
    TENET_ASSIGN(const std::string name, header_name(file.name, headers));
    auto found = named_types_in_order(file.schema);
    if (!found) return fail(Code::invalid_schema, "{}: {}", file.name, found.error().message);
    if (found->empty())
      return fail(Code::invalid_schema, "{}: There is no record, enum or fixed to generate",
                  file.name);
    for (const Shape* type : *found) {
      full_names.insert(type->node->name);
      catalog.emplace(type->node->name, Entry{.header = name, .position = catalog.size()});
    }
    headers.push_back({name});
    types.push_back(std::move(*found));
  }
  for (auto& [full_name, name] : type_names_for(full_names, outer_namespace))
    catalog[full_name].name = std::move(name);
  for (size_t i = 0; i < files.size(); ++i)
    headers[i].text = header_text(files[i], headers[i].name, types[i], catalog);
  return headers;
}

Status generate_files(std::span<const std::string> paths, const std::filesystem::path& folder,
                      std::string_view outer_namespace) {
  std::vector<avro::Schema> schemas;
  std::vector<SchemaFile> files;
  for (const std::string& path : paths) {
    TENET_ASSIGN(const avro::Schema schema, avro::Schema::load(path, schemas));
    schemas.push_back(schema);
    files.push_back({std::filesystem::path(path).filename().string(), schema});
  }
  TENET_ASSIGN(const std::vector<Header> headers, generate(files, outer_namespace));
  std::error_code error;
  std::filesystem::create_directories(folder, error);
  if (error) return fail(Code::io_failed, "Cannot create {}: {}", folder.string(), error.message());
  for (const Header& header : headers)
    TENET_TRY(write_if_changed(folder / header.name, header.text));
  return {};
}

}  // namespace tenet::codegen
