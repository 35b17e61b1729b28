package main

import (
	"context"
	"encoding/json"
	"strings"

	"github.com/bufbuild/protocompile"
	"github.com/hamba/avro/v2"
	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/twmb/franz-go/pkg/sr"
	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/dynamicpb"
)

type customer struct {
	Name string `avro:"name" json:"name"`
}

type order struct {
	ID       int      `avro:"id" json:"id"`
	Customer customer `avro:"customer" json:"customer"`
	Note     string   `avro:"note" json:"note,omitempty"`
}

// A codec builds a record's encoder and decoder from served text. franz-go only frames the bytes.
type codec func(text, referenceName, referenceText string) []sr.EncodingOpt

func avroCodec(text, _, referenceText string) []sr.EncodingOpt {
	names := &avro.SchemaCache{}
	must(avro.ParseWithCache(referenceText, "", names))
	schema := must(avro.ParseWithCache(text, "", names))
	return []sr.EncodingOpt{
		sr.EncodeFn(func(record any) ([]byte, error) { return avro.Marshal(schema, record) }),
		sr.DecodeFn(func(data []byte, record any) error { return avro.Unmarshal(schema, data, record) }),
	}
}

func jsonCodec(text, referenceName, referenceText string) []sr.EncodingOpt {
	parse := func(text string) any { return must(jsonschema.UnmarshalJSON(strings.NewReader(text))) }
	compiler := jsonschema.NewCompiler()
	check(compiler.AddResource(referenceName, parse(referenceText)))
	check(compiler.AddResource("order.json", parse(text)))
	schema := must(compiler.Compile("order.json"))
	return []sr.EncodingOpt{
		sr.EncodeFn(json.Marshal),
		sr.DecodeFn(func(data []byte, record any) error {
			check(schema.Validate(parse(string(data))))
			return json.Unmarshal(data, record)
		}),
	}
}

func protobufCodec(text, referenceName, referenceText string) []sr.EncodingOpt {
	sources := map[string]string{"order.proto": text, referenceName: referenceText}
	compiler := protocompile.Compiler{
		Resolver: &protocompile.SourceResolver{Accessor: protocompile.SourceAccessorFromMap(sources)},
	}
	descriptor := must(compiler.Compile(context.Background(), "order.proto"))[0].Messages().Get(0)
	return []sr.EncodingOpt{
		sr.Index(0),
		sr.EncodeFn(func(record any) ([]byte, error) {
			message := dynamicpb.NewMessage(descriptor)
			check(protojson.Unmarshal(must(json.Marshal(record)), message))
			return proto.Marshal(message)
		}),
		sr.DecodeFn(func(data []byte, record any) error {
			message := dynamicpb.NewMessage(descriptor)
			check(proto.Unmarshal(data, message))
			return json.Unmarshal(must(protojson.Marshal(message)), record)
		}),
	}
}
