// Drives franz-go's registry client and Serde: `go run . URL AVRO|JSON|PROTOBUF`, in this folder.
package main

import (
	"context"
	"crypto/rand"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"strings"

	"github.com/twmb/franz-go/pkg/sr"
)

type format struct {
	kind          sr.SchemaType
	extension     string
	referenceName string
	codec         codec
}

var formats = map[string]format{
	"AVRO":     {sr.TypeAvro, ".avsc", "shop.Customer", avroCodec},
	"JSON":     {sr.TypeJSON, ".json", "customer.json", jsonCodec},
	"PROTOBUF": {sr.TypeProtobuf, ".proto", "shop/customer.proto", protobufCodec},
}

type scenario struct {
	format
	client   *sr.Client
	subject  string
	customer string
}

func main() {
	if len(os.Args) != 3 || formats[os.Args[2]].codec == nil {
		log.Fatal("usage: PROGRAM URL AVRO|JSON|PROTOBUF")
	}
	topic := "orders-" + rand.Text()
	client := must(sr.NewClient(sr.URLs(os.Args[1])))
	s := scenario{formats[os.Args[2]], client, topic + "-value", topic + "/customer"}
	ctx := context.Background()
	s.evolves(ctx)
	s.isRefused(ctx)
	s.administers(ctx)
	s.importsInto(ctx, "."+topic)
	fmt.Println("passed")
}

func (s scenario) schema(name string) sr.Schema {
	path := filepath.Join("..", "schemas", strings.ToLower(s.kind.String()), name+s.extension)
	schema := sr.Schema{Type: s.kind, Schema: string(must(os.ReadFile(path)))}
	if name != "customer" {
		schema.References = []sr.SchemaReference{{Name: s.referenceName, Subject: s.customer, Version: 1}}
	}
	return schema
}

// roundTrip knows only the ID: the schema and its reference come from the registry.
func (s scenario) roundTrip(ctx context.Context, id int, record order) {
	served := must(s.client.SchemaByID(ctx, id))
	expect(served.Type, s.kind)
	reference := served.References[0]
	referenceText := must(s.client.SchemaTextByVersion(ctx, reference.Subject, reference.Version))
	serde := sr.NewSerde()
	serde.Register(id, order{}, s.codec(served.Schema, reference.Name, referenceText)...)
	var decoded order
	check(serde.Decode(must(serde.Encode(record)), &decoded))
	expect(decoded, record)
}

func (s scenario) evolves(ctx context.Context) {
	must(s.client.CreateSchema(ctx, s.customer, s.schema("customer")))
	first := must(s.client.CreateSchema(ctx, s.subject, s.schema("order")))
	expect(must(s.client.CheckCompatibility(ctx, s.subject, -1, s.schema("evolved"))).Is, true)
	second := must(s.client.CreateSchema(ctx, s.subject, s.schema("evolved")))
	expect([]int{first.Version, second.Version}, []int{1, 2})
	s.roundTrip(ctx, first.ID, order{ID: 7, Customer: customer{"Zoë"}})
	s.roundTrip(ctx, second.ID, order{ID: 7, Customer: customer{"Zoë"}, Note: "fragile"})

	expect(must(s.client.LookupSchema(ctx, s.subject, s.schema("order"))).ID, first.ID)
	expect(must(s.client.SchemaByGUID(ctx, second.GUID)).Schema.Schema, second.Schema.Schema)
	expect(must(s.client.SubjectsByID(ctx, second.ID)), []string{s.subject})
	expect(len(must(s.client.SchemaReferences(ctx, s.customer, 1))), 2)
}

func (s scenario) isRefused(ctx context.Context) {
	incompatible := s.schema("incompatible")
	verdict := must(s.client.CheckCompatibility(sr.WithParams(ctx, sr.Verbose), s.subject, -2, incompatible))
	expect(verdict.Is, false)
	expect(len(verdict.Messages) > 0, true)
	expect(errorCode(s.client.CreateSchema(ctx, s.subject, incompatible)), 40901)
	expect(errorCode(s.client.LookupSchema(ctx, s.subject, incompatible)), 40403)
	expect(errorCode(s.client.CreateSchema(ctx, s.subject, sr.Schema{Type: s.kind, Schema: "{"})), 42201)
	expect(errorCode(s.client.DeleteSubject(ctx, s.customer, sr.SoftDelete)), 42206)
}

func (s scenario) administers(ctx context.Context) {
	check(s.client.SetCompatibility(ctx, sr.SetCompatibility{Level: sr.CompatNone}, s.subject)[0].Err)
	expect(s.client.Compatibility(ctx, s.subject)[0].Level, sr.CompatNone)
	check(s.client.SetMode(ctx, sr.ModeReadOnly, s.subject)[0].Err)
	expect(errorCode(s.client.CreateSchema(ctx, s.subject, s.schema("incompatible"))), 42205)
	check(s.client.ResetMode(ctx, s.subject)[0].Err)
	expect(must(s.client.CreateSchema(ctx, s.subject, s.schema("incompatible"))).Version, 3)

	check(s.client.DeleteSchema(ctx, s.subject, 3, sr.SoftDelete))
	expect(must(s.client.SubjectVersions(sr.WithParams(ctx, sr.ShowDeleted), s.subject)), []int{1, 2, 3})
	expect(must(s.client.DeleteSubject(ctx, s.subject, sr.SoftDelete)), []int{1, 2})
	expect(must(s.client.DeleteSubject(ctx, s.subject, sr.HardDelete)), []int{1, 2, 3})
	expect(errorCode(s.client.SubjectVersions(ctx, s.subject)), 40401)
}

func (s scenario) importsInto(ctx context.Context, name string) {
	inside := sr.InContext(ctx, name)
	check(s.client.SetMode(inside, sr.ModeImport, s.customer)[0].Err)
	expect(must(s.client.RegisterSchema(inside, s.customer, s.schema("customer"), 500, 1)), 500)
	expect(must(s.client.RegisterSchema(inside, s.subject, s.schema("order"), -1, -1)), 501)
	s.roundTrip(inside, 501, order{ID: 8, Customer: customer{"Ann"}})
	expect(must(s.client.Contexts(sr.WithParams(ctx, sr.ContextPrefix(name)))), []string{name})
}
