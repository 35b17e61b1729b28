// Apache Avro for Java: generic records with its fast reader, and everything reused.
import java.io.*;
import java.nio.*;
import java.nio.file.*;
import java.util.*;
import org.apache.avro.Schema;
import org.apache.avro.generic.*;
import org.apache.avro.io.*;

public class AvroJava {
  /** ByteArrayOutputStream would take a lock for each write. */
  static class Sink extends OutputStream {
    final ByteBuffer bytes = ByteBuffer.allocate(1 << 20);

    @Override
    public void write(int value) {
      bytes.put((byte) value);
    }

    @Override
    public void write(byte[] values, int first, int count) {
      bytes.put(values, first, count);
    }
  }

  static class Workload {
    final List<byte[]> messages = new ArrayList<>();
    final List<Object> records = new ArrayList<>();
    final DatumReader<Object> reader;
    final DatumWriter<Object> writer;
    final Sink sink = new Sink();
    final BinaryEncoder encoder = EncoderFactory.get().binaryEncoder(sink, null);
    BinaryDecoder decoder;
    Object reused;

    Workload(String name) throws IOException {
      Schema schema = new Schema.Parser().parse(new File(name + ".avsc"));
      GenericData data = new GenericData();
      data.setFastReaderEnabled(true);
      reader = new GenericDatumReader<>(schema, schema, data);
      writer = new GenericDatumWriter<>(schema, data);
      ByteBuffer file = ByteBuffer.wrap(Files.readAllBytes(Path.of(name + ".bin")));
      while (file.order(ByteOrder.LITTLE_ENDIAN).hasRemaining()) {
        byte[] message = new byte[file.getInt()];
        file.get(message);
        Object record = decode(message, null);
        if (encode(record) != message.length) throw new IOException("A round trip of " + name);
        messages.add(message);
        records.add(record);
      }
    }

    Object decode(byte[] message, Object record) throws IOException {
      decoder = DecoderFactory.get().binaryDecoder(message, decoder);
      return reader.read(record, decoder);
    }

    int encode(Object record) throws IOException {
      sink.bytes.clear();
      writer.write(record, encoder);
      encoder.flush();
      return sink.bytes.position();
    }

    void pass(boolean decodes) throws IOException {
      if (decodes) {
        for (byte[] message : messages) reused = decode(message, reused);
      } else {
        for (Object record : records) encode(record);
      }
    }
  }

  public static void main(String[] names) throws IOException {
    Map<String, Workload> workloads = new HashMap<>();
    for (String name : names) workloads.put(name, new Workload(name));
    for (Scanner requests = new Scanner(System.in); requests.hasNext(); ) {
      Workload workload = workloads.get(requests.next());
      boolean decodes = requests.next().equals("decode");
      double seconds = Double.parseDouble(requests.next());
      long start = System.nanoTime();
      double elapsed = 0;
      long count = 0;
      for (; elapsed < seconds; elapsed = (System.nanoTime() - start) / 1e9, count++) {
        workload.pass(decodes);
      }
      System.out.println(count / elapsed);
    }
  }
}
