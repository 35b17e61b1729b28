import type { Rule } from "../api/types";
import { Dialog } from "../components/dialog";
import { Select, TextField, useFields } from "../components/form";
import { capitalize } from "../text/words";
import { NOUNS, SCHEMAS } from "./rule-table";

const OPERATIONS = [
  "Read",
  "Write",
  "Create",
  "Delete",
  "Alter",
  "Describe",
  "DescribeConfigs",
  "AlterConfigs",
  "All",
];

const START = {
  user: "",
  permission: "allow",
  operation: "Read",
  kind: "schema",
  pattern: "literal",
  name: "",
  host: "",
};

function resourceOf({ kind, pattern, name: typed }: typeof START) {
  if (kind === "cluster") return { resourceType: kind, name: "kafka-cluster", pattern: "literal" };
  if (pattern === "all") {
    return kind === "schema"
      ? { resourceType: "topic", name: SCHEMAS, pattern: "prefix" }
      : { resourceType: kind, name: "*", pattern: "literal" };
  }
  const name = typed.trim();
  // An empty prefix would cover every schema.
  if (!name) throw new Error("Give a name, or choose All.");
  return kind === "schema"
    ? { resourceType: "topic", name: SCHEMAS + name, pattern }
    : { resourceType: kind, name, pattern };
}

function ruleOf(form: typeof START): Rule {
  return {
    principal: `User:${form.user.trim().replace(/^User:/, "")}`,
    host: form.host.trim() || "*",
    permission: form.permission,
    operation: form.operation,
    ...resourceOf(form),
  };
}

export function AddRuleDialog(props: {
  user?: string;
  onAdd(rule: Rule): Promise<void>;
  onClose(): void;
}) {
  const [form, bind] = useFields({ ...START, user: props.user ?? "" });
  const add = () => props.onAdd(ruleOf(form));
  return (
    <Dialog title="Add a rule" confirm="Add rule" onConfirm={add} onClose={props.onClose}>
      {!props.user && (
        <TextField
          label="User"
          hint="A user's name, or * for everyone."
          required
          {...bind("user")}
        />
      )}
      <div class="columns narrow">
        <Select
          label="Effect"
          options={[
            ["allow", "Allow"],
            ["deny", "Deny"],
          ]}
          {...bind("permission")}
        />
        <Select
          label="Operation"
          options={OPERATIONS.map((name) => [name, name])}
          {...bind("operation")}
        />
        <Select
          label="Kind of resource"
          options={Object.entries(NOUNS).map(([kind, noun]) => [kind, capitalize(noun)])}
          {...bind("kind")}
        />
        {form.kind !== "cluster" && (
          <Select
            label="Which"
            options={[
              ["literal", "One, by name"],
              ["prefix", "Those with a prefix"],
              ["all", "All"],
            ]}
            {...bind("pattern")}
          />
        )}
      </div>
      {form.kind !== "cluster" && form.pattern !== "all" && (
        <TextField
          label={form.pattern === "prefix" ? "Prefix" : "Name"}
          required
          {...bind("name")}
        />
      )}
      <TextField label="From the IP address" placeholder="Any" {...bind("host")} />
      {form.kind === "schema" && (
        <small>
          On a schema, Alter adds versions and sets states, and AlterConfigs sets the level.
        </small>
      )}
    </Dialog>
  );
}
