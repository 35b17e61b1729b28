import { useState } from "preact/hooks";
import { addRule, listRules, removeRule } from "../api/calls";
import type { KafkaOutcome, Rule } from "../api/types";
import { Button } from "../components/button";
import { Dialog } from "../components/dialog";
import { Search, Select, TextField } from "../components/form";
import { Badge } from "../components/labels";
import { Card, Page, Table } from "../components/layout";
import { useReveal } from "../components/reveal";
import { Await, Empty } from "../components/states";
import { useLoad } from "../load";
import { parameter, setParameters } from "../router";
import { Sentence } from "../schema/changes";
import { capitalize, count } from "../text/words";
import { BrokerNote, ForAdministrators } from "./parts";

// Schemas are guarded by rules on topic names with this start.
const SCHEMAS = "__schema_";
const NOUNS: Record<string, string> = {
  schema: "schema",
  topic: "topic",
  group: "consumer group",
  transactionalId: "transactional ID",
  cluster: "cluster",
};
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

/** What a rule covers, in words, with the name between backquotes. */
function scopeOf({ resourceType, name, pattern }: Rule): string {
  if (resourceType === "cluster") return "The cluster";
  const isSchema = resourceType === "topic" && name.startsWith(SCHEMAS);
  const noun = NOUNS[isSchema ? "schema" : resourceType];
  const rest = isSchema ? name.slice(SCHEMAS.length) : name;
  if (pattern === "prefix")
    return rest ? `Every ${noun} starting with \`${rest}\`` : `Every ${noun}`;
  if (name !== "*") return `The ${noun} \`${rest}\``;
  return resourceType === "topic" ? "Every topic and schema" : `Every ${noun}`;
}

interface RuleTableProps {
  rules: Rule[];
  withPrincipal?: boolean;
  onRemove?(rule: Rule): void;
}

export function RuleTable({ rules, withPrincipal, onRemove }: RuleTableProps) {
  const order = (rule: Rule) => `${rule.principal} ${rule.permission}`;
  const sorted = rules.toSorted((a, b) => order(a).localeCompare(order(b)));
  const [shown, more] = useReveal(sorted, 100, { auto: true });
  if (rules.length === 0) {
    return (
      <Empty icon="shield" title="No rules">
        Administrators need none. Anyone else may do only what a rule allows.
      </Empty>
    );
  }
  const columns = [
    ...(withPrincipal ? ["Who"] : []),
    "Effect",
    "Operation",
    "On|main",
    ...(onRemove ? ["Remove|tool"] : []),
  ];
  return (
    <div class={withPrincipal ? "stacked-rows" : undefined}>
      <Table label="Rules" columns={columns}>
        {shown.map((rule) => (
          <tr key={JSON.stringify(rule)}>
            {withPrincipal && (
              <td class="tight">
                <strong>
                  {rule.principal === "User:*" ? "Everyone" : rule.principal.replace(/^User:/, "")}
                </strong>
              </td>
            )}
            <td class="tight">
              {rule.permission === "deny" ? (
                <Badge tone="bad">Deny</Badge>
              ) : (
                <Badge tone="good">Allow</Badge>
              )}
            </td>
            <td class="tight">{rule.operation}</td>
            <td title={`${rule.resourceType} ${rule.name} (${rule.pattern})`}>
              <Sentence text={scopeOf(rule)} />
              {rule.host !== "*" && <span class="muted"> from {rule.host}</span>}
            </td>
            {onRemove && (
              <td class="tool">
                <Button
                  look="quiet"
                  small
                  icon="trash"
                  label={`Remove the rule: ${rule.operation}, ${scopeOf(rule).replaceAll("`", "")}`}
                  onClick={() => onRemove(rule)}
                />
              </td>
            )}
          </tr>
        ))}
      </Table>
      {more}
    </div>
  );
}

function AddRuleDialog(props: {
  user?: string;
  onAdd(rule: Rule): Promise<void>;
  onClose(): void;
}) {
  const [form, setForm] = useState({
    user: props.user ?? "",
    permission: "allow",
    operation: "Read",
    kind: "schema",
    pattern: "literal",
    name: "",
    host: "",
  });
  const bind = (key: keyof typeof form) => ({
    value: form[key],
    onChange: (value: string) => setForm({ ...form, [key]: value }),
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

/** With `user`, the rules are that user's, and so are new ones. */
export function RuleEditor(props: { rules: Rule[]; user?: string; matches?(rule: Rule): boolean }) {
  const { rules, user, matches } = props;
  const found = matches ? rules.filter(matches) : rules;
  const [adding, setAdding] = useState(false);
  const [removing, setRemoving] = useState<Rule>();
  const [outcome, setOutcome] = useState<KafkaOutcome>();
  return (
    <>
      <BrokerNote outcome={outcome} />
      <Card
        flush
        title={
          (found.length < rules.length ? `${found.length} of ` : "") + count(rules.length, "rule")
        }
        lead="A deny wins over any allow."
        actions={
          <Button icon="plus" onClick={() => setAdding(true)}>
            Add a rule
          </Button>
        }
      >
        {found.length === 0 && rules.length > 0 ? (
          <Empty icon="search" title="No rule matches" />
        ) : (
          <RuleTable rules={found} withPrincipal={!user} onRemove={setRemoving} />
        )}
      </Card>
      {adding && (
        <AddRuleDialog
          user={user}
          onAdd={async (rule) => setOutcome((await addRule(rule)).kafka)}
          onClose={() => setAdding(false)}
        />
      )}
      {removing && (
        <Dialog
          title="Remove this rule?"
          confirm="Remove"
          danger
          onConfirm={async () => setOutcome((await removeRule(removing)).kafka)}
          onClose={() => setRemoving(undefined)}
        >
          <RuleTable rules={[removing]} withPrincipal />
        </Dialog>
      )}
    </>
  );
}

function AllRules() {
  const loaded = useLoad(listRules, []);
  const q = parameter("q");
  const matches = (rule: Rule) =>
    [...Object.values(rule), scopeOf(rule)]
      .join(" ")
      .toLowerCase()
      .includes(q.trim().toLowerCase());
  return (
    <>
      <div class="toolbar">
        <Search
          label="Search by user or resource"
          value={q}
          onChange={(q) => setParameters({ q })}
        />
      </div>
      <Await on={loaded}>
        {({ rules = [] }) => <RuleEditor rules={rules} matches={matches} />}
      </Await>
    </>
  );
}

export function RulesPage() {
  return (
    <Page title="Rules" lead="Who may do what, to schemas and in Kafka.">
      <ForAdministrators>
        <AllRules />
      </ForAdministrators>
    </Page>
  );
}
