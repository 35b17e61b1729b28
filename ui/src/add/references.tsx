import { listSubjects } from "../api/calls";
import type { Reference } from "../api/types";
import { Button } from "../components/button";
import { TextField } from "../components/form";
import { useLoad } from "../load";

function Row({ value, onChange }: { value: Reference; onChange(value?: Reference): void }) {
  const found = useLoad(
    (signal) => listSubjects({ q: value.subject, limit: 20 }, signal),
    [value.subject],
    { keep: true, delayMs: 150 },
  );
  return (
    <div class="reference">
      <TextField
        label="Type or import"
        placeholder="shop.Address"
        value={value.name}
        onChange={(name) => onChange({ ...value, name })}
      />
      <TextField
        label="From the schema"
        suggestions={found.data?.items.map((row) => row.subject) ?? []}
        value={value.subject}
        onChange={(subject) => onChange({ ...value, subject })}
      />
      <TextField
        label="Version"
        placeholder="latest"
        value={value.version > 0 ? String(value.version) : ""}
        onChange={(text) => onChange({ ...value, version: Number(text.replace(/\D/g, "")) || -1 })}
      />
      <Button look="quiet" icon="trash" label="Remove reference" onClick={() => onChange()} />
    </div>
  );
}

export function ReferenceEditor(props: { value: Reference[]; onChange(value: Reference[]): void }) {
  const { value, onChange } = props;
  const replace = (at: number) => (changed?: Reference) =>
    onChange(changed ? value.with(at, changed) : value.toSpliced(at, 1));
  return (
    <div class="stack padded">
      <p class="muted">
        A reference lets this schema use a type that another one defines. Name it as the definition
        does: an Avro type's full name, a Protobuf import, or a JSON Schema's <code>$ref</code>.
      </p>
      {value.map((reference, at) => (
        <Row value={reference} onChange={replace(at)} />
      ))}
      <div>
        <Button
          icon="plus"
          onClick={() => onChange([...value, { name: "", subject: "", version: -1 }])}
        >
          Add a reference
        </Button>
      </div>
    </div>
  );
}
