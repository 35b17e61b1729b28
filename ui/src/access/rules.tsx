import { useState } from "preact/hooks";
import { addRule, listRules, removeRule } from "../api/calls";
import type { KafkaOutcome, Rule } from "../api/types";
import { Button } from "../components/button";
import { Dialog } from "../components/dialog";
import { Search } from "../components/form";
import { Card, Page } from "../components/layout";
import { Await, Empty } from "../components/states";
import { useLoad } from "../load";
import { inAddress, parameter } from "../router";
import { count } from "../text/words";
import { AddRuleDialog } from "./add-rule";
import { BrokerNote } from "./broker-note";
import { ForAdministrators } from "./for-administrators";
import { RuleTable, scopeOf } from "./rule-table";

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
    [...Object.values(rule), ...scopeOf(rule)]
      .join(" ")
      .toLowerCase()
      .includes(q.trim().toLowerCase());
  return (
    <>
      <div class="toolbar">
        <Search label="Search by user or resource" {...inAddress("q")} />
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
