// Kafka's ACLs, in words.
import type { Rule } from "../api/types";
import { Button } from "../components/button";
import { Badge } from "../components/labels";
import { Table } from "../components/layout";
import { useReveal } from "../components/reveal";
import { Empty } from "../components/states";

// Schemas are guarded by rules on topic names with this start.
export const SCHEMAS = "__schema_";
export const NOUNS: Record<string, string> = {
  schema: "schema",
  topic: "topic",
  group: "consumer group",
  transactionalId: "transactional ID",
  cluster: "cluster",
};

/** What a rule covers: words, and the name that follows them if there is one. */
export function scopeOf({ resourceType, name, pattern }: Rule): [string, string?] {
  if (resourceType === "cluster") return ["The cluster"];
  const isSchema = resourceType === "topic" && name.startsWith(SCHEMAS);
  const noun = NOUNS[isSchema ? "schema" : resourceType];
  const rest = isSchema ? name.slice(SCHEMAS.length) : name;
  if (pattern === "prefix") return rest ? [`Every ${noun} starting with`, rest] : [`Every ${noun}`];
  if (name !== "*") return [`The ${noun}`, rest];
  return [resourceType === "topic" ? "Every topic and schema" : `Every ${noun}`];
}

function Scope({ rule }: { rule: Rule }) {
  const [words, name] = scopeOf(rule);
  return (
    <>
      {words} {name && <code>{name}</code>}
    </>
  );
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
              <Scope rule={rule} />
              {rule.host !== "*" && <span class="muted"> from {rule.host}</span>}
            </td>
            {onRemove && (
              <td class="tool">
                <Button
                  look="quiet"
                  small
                  icon="trash"
                  label={`Remove the rule: ${rule.operation}, ${scopeOf(rule).join(" ")}`}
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
