// hamba/avro with generic values (map[string]any), and the reader, writer and map reused.
package main

import (
	"encoding/binary"
	"fmt"
	"log"
	"os"
	"time"

	"github.com/hamba/avro/v2"
)

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

func add(passes map[string]func(), name string) {
	text, err := os.ReadFile(name + ".avsc")
	check(err)
	schema, err := avro.ParseBytesWithCache(text, "", &avro.SchemaCache{})
	check(err)
	file, err := os.ReadFile(name + ".bin")
	check(err)

	config := avro.Config{DisableBlockSizeHeader: true, BlockLength: 1 << 20}.Freeze()
	reader := avro.NewReader(nil, 0, avro.WithReaderConfig(config))
	writer := avro.NewWriter(nil, 1<<20, avro.WithWriterConfig(config))
	decode := func(message []byte, record *map[string]any) {
		reader.Reset(message).ReadVal(schema, record)
		check(reader.Error)
	}
	encode := func(record map[string]any) int {
		writer.Reset(nil)
		writer.WriteVal(schema, record)
		check(writer.Error)
		return writer.Buffered()
	}

	var messages [][]byte
	var records []map[string]any
	for len(file) > 0 {
		end := 4 + binary.LittleEndian.Uint32(file)
		message := file[4:end]
		file = file[end:]
		var record map[string]any
		decode(message, &record)
		if encode(record) != len(message) {
			log.Fatal("A round trip of ", name)
		}
		messages, records = append(messages, message), append(records, record)
	}
	var reused map[string]any
	passes[name+" decode"] = func() {
		for _, message := range messages {
			decode(message, &reused)
		}
	}
	passes[name+" encode"] = func() {
		for _, record := range records {
			encode(record)
		}
	}
}

func main() {
	passes := map[string]func(){}
	for _, name := range os.Args[1:] {
		add(passes, name)
	}
	for {
		var workload, operation string
		var seconds, elapsed, count float64
		if _, err := fmt.Scan(&workload, &operation, &seconds); err != nil {
			return
		}
		pass := passes[workload+" "+operation]
		for start := time.Now(); elapsed < seconds; elapsed = time.Since(start).Seconds() {
			pass()
			count++
		}
		fmt.Println(count / elapsed)
	}
}
