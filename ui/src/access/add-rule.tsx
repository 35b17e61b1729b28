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

export function AddRuleDialog(props: {
  user?: string;
  onAdd(rule: Rule): Promise<void>;
  onClose(): void;
}) {
  const [form, bind] = useFields({
    user: props.user ?? "",
    permission: "allow",
    operation: "Read",
    kind: "schema",
    pattern: "literal",
    name: "",
    host: "",
  });
  const resource = () => {
    if (form.kind === "cluster")
      return { resourceType: "cluster", name: "kafka-cluster", pattern: "literal" };
    const all = form.pattern === "all";
    if (form.kind === "schema") {
      return {
        resourceType: "topic",
        name: SCHEMAS + (all ? "" : form.name),
        pattern: all ? "prefix" : form.pattern,
      };
    }
    return {
      resourceType: form.kind,
      name: all ? "*" : form.name,
      pattern: all ? "literal" : form.pattern,
    };
  };
  const { permission, operation } = form;
  const add = () =>
    props.onAdd({
      principal: `User:${form.user.trim()}`,
      host: form.host.trim() || "*",
      permission,
      operation,
      ...resource(),
    });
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
