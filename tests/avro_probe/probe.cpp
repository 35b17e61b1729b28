// Runs the Avro library for client.py. A request is an operation and its input; the reply
// is "ok" or "error", and the output. Each of those is a line with a length, and then the bytes.
#include "probe.h"

#include <iostream>
#include <sstream>

#include <tenet/avro/container.h>
#include <tenet/avro/json.h>

#include "base/failure.h"

namespace tenet::probe {
namespace {

using avro::Decoder;

Status to_binary(const Decoder& decoder, std::string_view input, std::string& out) {
  return avro::detail::used_all(decoder.to_binary(input, out), input);
}

Status to_json(const Decoder& decoder, std::string_view input, std::string& out) {
  return avro::detail::used_all(decoder.to_json(input, out), input);
}

Status from_json(const Decoder& decoder, std::string_view input, std::string& out) {
  return json_to_binary(decoder.reader(), input, out);
}

Status copy(const Decoder& decoder, std::string_view input, std::string& out) {
  avro::Value original;
  avro::Value copied(decoder.reader());
  TENET_TRY(decoder.decode(input, original));
  for (int i = 0; i < 2; ++i) TENET_TRY(copied.set(original));
  return encode(copied, out);
}

// From one record of JSON on each line.
template <avro::Compression compression>
Status write_file(const Decoder& decoder, std::string_view input, std::string& out) {
  std::ostringstream file;
  TENET_ASSIGN(auto writer,
               avro::ContainerWriter::create(file, decoder.reader(), {compression, 500}));
  std::istringstream lines{std::string(input)};
  for (std::string line; std::getline(lines, line);) TENET_TRY(writer.append_json(line));
  TENET_TRY(writer.flush());
  out = file.str();
  return {};
}

Status read_file(const Decoder& /*decoder*/, std::string_view input, std::string& out) {
  std::istringstream file{std::string(input)};
  TENET_ASSIGN(auto reader, avro::ContainerReader::open(file));
  for (avro::Value record;;) {
    TENET_ASSIGN(const bool found, reader.next(record));
    if (!found) return {};
    TENET_TRY(encode(record, out));
  }
}

bool receive(std::string& bytes) {
  size_t size = 0;
  if (!(std::cin >> size).ignore()) return false;
  bytes = std::string(size, 0);
  return static_cast<bool>(std::cin.read(bytes.data(), static_cast<std::streamsize>(size)));
}

class Session {
 public:
  // "writer" takes a schema for both sides, and "reader" then replaces one.
  Status answer(const std::string& operation, const std::string& input, std::string& out) {
    if (operation != "writer" && operation != "reader") {
      // With nothing after its end, so that a sanitizer sees any read past it.
      const std::vector<char> exact(input.begin(), input.end());
      return operations().at(operation)(decoder_, {exact.data(), exact.size()}, out);
    }
    TENET_ASSIGN(const avro::Schema schema, avro::Schema::parse(input));
    TENET_ASSIGN(decoder_,
                 Decoder::create(operation == "writer" ? schema : decoder_.writer(), schema));
    return {};
  }

 private:
  Decoder decoder_{avro::schema_for<bool>()};
};

}  // namespace

std::map<std::string, Operation>& operations() {
  static std::map<std::string, Operation> table = {
      {"generic", decode_and_encode<avro::Value, true>},
      {"copy", copy},
      {"to_binary", to_binary},
      {"to_json", to_json},
      {"from_json", from_json},
      {"read_file", read_file},
      {"null", write_file<avro::Compression::null>},
      {"deflate", write_file<avro::Compression::deflate>},
      {"snappy", write_file<avro::Compression::snappy>},
      {"zstandard", write_file<avro::Compression::zstandard>},
  };
  return table;
}

}  // namespace tenet::probe

int main() try {
  tenet::probe::Session session;
  for (std::string operation, input;
       tenet::probe::receive(operation) && tenet::probe::receive(input);) {
    std::string out;
    const tenet::Status status = session.answer(operation, input, out);
    if (!status) out = status.error().message;
    std::cout << (status ? "2\nok" : "5\nerror") << out.size() << '\n' << out << std::flush;
  }
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
