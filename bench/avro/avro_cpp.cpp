// Apache Avro for C++: generated code and GenericDatum, with coders and records reused.
#include <avro/Compiler.hh>
#include <avro/Generic.hh>
#include <avro/Specific.hh>

#include "avro_cpp_workloads.h"
#include "driver.h"

namespace bench {
namespace {

// The library's own memory streams would cost it an allocation for each message.
class Stream : public avro::InputStream, public avro::OutputStream {
 public:
  void start(const void* data, size_t size) {
    data_ = static_cast<uint8_t*>(const_cast<void*>(data));
    size_ = size;
    used = 0;
  }
  bool next(uint8_t** data, size_t* size) override {
    *data = data_ + used;
    *size = size_ - used;
    used = size_;
    return *size != 0;
  }
  bool next(const uint8_t** data, size_t* size) override {
    return next(const_cast<uint8_t**>(data), size);
  }
  void backup(size_t size) override { used -= size; }
  void skip(size_t size) override { used += size; }
  void flush() override {}
  size_t byteCount() const override { return used; }

  size_t used = 0;

 private:
  uint8_t* data_ = nullptr;
  size_t size_ = 0;
};

struct Coders {
  template <class T>
  void decode(const std::string& message, T& record) {
    in.start(message.data(), message.size());
    decoder->init(in);
    avro::decode(*decoder, record);
  }
  template <class T>
  size_t encode(const T& record) {
    out.start(buffer.data(), buffer.size());
    encoder->init(out);
    avro::encode(*encoder, record);
    encoder->flush();
    return out.used;
  }

  Stream in;
  Stream out;
  std::vector<char> buffer = std::vector<char>(1 << 20);
  avro::DecoderPtr decoder = avro::binaryDecoder();
  avro::EncoderPtr encoder = avro::binaryEncoder();
} coders;

template <class T>
void add(Passes& passes, const std::string& name, const std::string& kind, T record) {
  const std::vector<std::string> messages = read_messages(name + ".bin");
  std::vector<T> records(messages.size(), record);
  for (size_t i = 0; i < messages.size(); ++i) {
    coders.decode(messages[i], records[i]);
    require(coders.encode(records[i]) == messages[i].size(), "a round trip of " + name);
  }
  passes[name + " decode" + kind] = [messages, record]() mutable {
    for (const std::string& message : messages) coders.decode(message, record);
  };
  passes[name + " encode" + kind] = [records] {
    for (const T& each : records) coders.encode(each);
  };
}

avro::GenericDatum datum_for(const std::string& name) {
  static std::vector<avro::ValidSchema> schemas;  // A datum does not keep named types alive.
  return avro::GenericDatum(
      schemas.emplace_back(avro::compileJsonSchemaFromString(read_file(name + ".avsc"))));
}

}  // namespace
}  // namespace bench

int main() {
  bench::Passes passes;
#define ADD(name, Type)                        \
  bench::add(passes, name, "-struct", Type()); \
  bench::add(passes, name, "", bench::datum_for(name));
  WORKLOADS(ADD)
  bench::serve(passes);
}
