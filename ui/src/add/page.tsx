// Adding a schema, or a version to one.
import { useMemo, useState } from "preact/hooks";
import * as api from "../api/calls";
import { ApiError } from "../api/request";
import type { Content, Subject } from "../api/types";
import { Button } from "../components/button";
import { Dialog } from "../components/dialog";
import { Form, Select, TextField } from "../components/form";
import { Card, Page } from "../components/layout";
import { Await, Refusal } from "../components/states";
import { toast } from "../components/toast";
import { gradually } from "../gradual";
import { refresh, useAction, useLoad } from "../load";
import { href, navigate, parameter, schemaHref } from "../router";
import { FORMAT_OPTIONS, readable } from "../schema/formats";
import { latestOf, versionLabel } from "../schema/versions";
import { useSession } from "../session";
import { type Draft, useDraft } from "./draft";
import { Source } from "./source";
import { guessName, nameAfter } from "./suggestions";
import { Verdict } from "./verdict";

const TYPING_PAUSE_MS = 250;
const CONFLICT = 409;
// Stands in until there is a name, so that the text can already be checked.
const NO_NAME_YET = "__tenet_draft";
const BLANK: Draft = { text: "", format: "AVRO", references: [], comment: "" };

/** The version name to send, what is wrong with it, and advice. */
function naming(draft: Draft, subject?: Subject) {
  const latest = subject && latestOf(subject);
  const name = draft.versionName ?? (latest ? "" : "1.0.0");
  const taken = subject?.versions.some((other) => !other.deleted && other.name === name.trim());
  return {
    name,
    suggestion: nameAfter(latest?.name ?? ""),
    missing: Boolean(latest?.name) && !name.trim(),
    problem: taken ? "Another version has this name." : undefined,
    hint: latest?.name ? `Required. Last: ${latest.name}` : "Optional.",
  };
}

/** Checks the content, and fetches the subject if that shows it to exist. */
async function examine(name: string, content: Content, signal: AbortSignal) {
  if (!content.schema.trim()) return {};
  const check = await api.check(name || NO_NAME_YET, content, signal);
  const exists = check.comparedWith ?? check.existing;
  return { check, subject: exists ? await api.getSubject(name) : undefined };
}

/** With `known`, the draft is a version of that subject; otherwise it is named in the form. */
function Composer({ known, start }: { known?: Subject; start: Draft }) {
  const fixedSubject = known?.subject;
  // After a session lapses, someone else may sign in.
  const key = JSON.stringify([useSession().name, fixedSubject, start.subject]);
  const { draft, change, discard } = useDraft(key, start);
  const [forcing, setForcing] = useState(false);
  const guess = useMemo(() => guessName(draft.text, draft.format), [draft.text, draft.format]);
  const name = fixedSubject ?? (draft.subject ?? guess).trim();
  const content = {
    schema: draft.text,
    schemaType: draft.format,
    references: draft.references.filter((reference) => reference.name || reference.subject),
  };
  const answer = useLoad((signal) => examine(name, content, signal), [name, content], {
    keep: true,
    delayMs: TYPING_PAUSE_MS,
  });
  const check = { ...answer, data: answer.data?.check };
  const subject = answer.data?.subject ?? known;
  const label = naming(draft, subject);

  const send = async (force: boolean) => {
    const annotations = {
      versionName: label.name.trim() || undefined,
      comment: draft.comment || undefined,
    };
    const added = await api.addVersion(name, { ...content, ...annotations }, force);
    discard();
    toast(`Added ${versionLabel(added)} of ${added.subject}`);
    navigate(schemaHref(added.subject));
  };
  const add = useAction(() =>
    send(false).catch((error) => {
      // The schema has changed since the check, so the verdict no longer holds.
      if (error instanceof ApiError && error.status === CONFLICT) refresh();
      throw error;
    }),
  );
  const checked = check.pending ? undefined : check.data;
  const complete = name && !label.missing && !label.problem && checked?.valid && !checked.existing;
  const mayForce = complete && !checked.compatible && subject?.permissions.includes("configure");
  const cancel = () => {
    discard();
    navigate(fixedSubject ? schemaHref(fixedSubject) : href(["schemas"]));
  };

  return (
    <div class="composer">
      <Source
        draft={draft}
        change={change}
        check={check.data}
        previous={fixedSubject && start.text}
      />
      <div class="stack">
        <Verdict check={check} onFix={(text) => change({ text })} />
        <Card>
          <Form onSubmit={add.run}>
            {!fixedSubject && (
              <TextField
                label="Schema name"
                hint={
                  subject
                    ? "A schema has this name already, so this adds a version to it."
                    : "Serializers look for TOPIC-value or TOPIC-key."
                }
                value={draft.subject ?? guess}
                onChange={(subject) => change({ subject })}
              />
            )}
            <div class="columns narrow">
              <TextField
                label="Version name"
                hint={label.hint}
                problem={label.problem}
                placeholder={label.suggestion && `such as ${label.suggestion}`}
                suggestions={label.suggestion ? [label.suggestion] : undefined}
                value={label.name}
                onChange={(versionName) => change({ versionName })}
              />
              <Select
                label="Format"
                options={FORMAT_OPTIONS}
                value={draft.format}
                onChange={(format) => change({ format })}
              />
            </div>
            <TextField
              label="Comment"
              placeholder="Optional"
              value={draft.comment}
              onChange={(comment) => change({ comment })}
            />
            <Refusal error={add.error} />
            <div class="row">
              <Button
                submit
                look="primary"
                busy={add.busy}
                disabled={!(complete && checked.compatible)}
              >
                {subject ? "Add version" : "Add schema"}
              </Button>
              {mayForce && <Button onClick={() => setForcing(true)}>Add anyway</Button>}
              <Button look="quiet" onClick={cancel}>
                Cancel
              </Button>
            </div>
          </Form>
        </Card>
      </div>
      {forcing && (
        <Dialog
          title="Add an incompatible version?"
          confirm="Add anyway"
          danger
          onConfirm={() => send(true)}
          onClose={() => setForcing(false)}
        >
          <p>
            Consumers may fail on records that they can read today. The check is skipped this once,
            and the audit trail records that you did so.
          </p>
        </Dialog>
      )}
    </div>
  );
}

export function AddSchemaPage() {
  return (
    <Page title="Add schema" trail={[["Schemas", href(["schemas"])]]}>
      <Composer start={{ ...BLANK, subject: parameter("subject") || undefined }} />
    </Page>
  );
}

export function AddVersionPage({ subject }: { subject: string }) {
  const loaded = useLoad(async () => {
    const known = await api.getSubject(subject);
    const base = latestOf(known) ?? known.versions[0];
    if (!base) return { known, start: BLANK };
    const version = await api.getVersion(base);
    const { format, references = [] } = version;
    const text = await gradually(readable(version));
    return { known, start: { ...BLANK, text, format, references } };
  }, [subject]);
  return (
    <Page
      title="Add new version"
      trail={[
        ["Schemas", href(["schemas"])],
        [subject, schemaHref(subject)],
      ]}
    >
      <Await on={loaded}>{(props) => <Composer {...props} />}</Await>
    </Page>
  );
}
