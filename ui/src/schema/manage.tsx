// The menus that deprecate, disable, remove and restore a schema or one of its versions.
import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { annotate, remove, restore } from "../api/calls";
import type { State, Subject, Version } from "../api/types";
import { Dialog } from "../components/dialog";
import { Checkbox, Choices, TextField } from "../components/form";
import { Menu } from "../components/menu";
import { toast } from "../components/toast";
import { refresh } from "../load";
import { href, navigate, segments, setParameters } from "../router";
import { allRemoved } from "./versions";

interface Target {
  subject: Subject;
  /** Absent for the whole schema. */
  version?: Version;
}

type DialogProps = Target & { onClose(): void };

const nameOf = ({ subject, version }: Target) =>
  version ? `version ${version.name ?? version.version}` : subject.subject;

const isRemoved = ({ subject, version }: Target) =>
  version ? Boolean(version.deleted) : allRemoved(subject);

function EditDialog({ version, onClose }: { version: Version; onClose(): void }) {
  const [name, setName] = useState(version.name ?? "");
  const [comment, setComment] = useState(version.comment ?? "");
  // What was left alone is not sent, since someone else may have changed it meanwhile.
  const edited = (value: string, shown = "") => (value === shown ? undefined : value);
  const save = () =>
    annotate(version.subject, version.version, {
      name: edited(name.trim(), version.name),
      comment: edited(comment, version.comment),
    });
  return (
    <Dialog
      title={`Edit version ${version.version}`}
      confirm="Save"
      onConfirm={save}
      onClose={onClose}
    >
      <p class="muted">These sit beside the definition, so changing them changes no ID.</p>
      <TextField label="Version name" value={name} onChange={setName} />
      <TextField label="Comment" value={comment} onChange={setComment} />
    </Dialog>
  );
}

function StateDialog({ state, ...props }: DialogProps & { state: "deprecated" | "disabled" }) {
  const [message, setMessage] = useState("");
  const verb = state === "disabled" ? "Disable" : "Deprecate";
  const save = () => annotate(props.subject.subject, props.version?.version, { state, message });
  return (
    <Dialog
      title={`${verb} ${nameOf(props)}?`}
      confirm={verb}
      danger={state === "disabled"}
      onConfirm={save}
      onClose={props.onClose}
    >
      <p>
        {state === "disabled"
          ? "Producers and consumers that ask for it get an error. One that has it cached may go on until it restarts."
          : "It keeps working, but is flagged here, and Tenet's clients log a warning."}
        {!props.version && " This covers every version, and those added later."} You can undo it at
        any time.
      </p>
      <TextField
        label="Message (optional)"
        hint="Say what to use instead."
        value={message}
        onChange={setMessage}
      />
    </Dialog>
  );
}

function RemoveDialog(props: DialogProps) {
  const { subject, version } = props;
  const removed = isRemoved(props);
  const [how, setHow] = useState(removed ? "permanent" : "soft");
  const permanent = how === "permanent";
  const forGood =
    "Records written with it can no longer be read, unless another schema shares its ID. This cannot be undone.";
  const confirm = async () => {
    await remove(subject.subject, version?.version, permanent);
    toast(`Removed ${nameOf(props)}`);
    const others = version ? subject.versions.filter((one) => one.version !== version.version) : [];
    const next = others.find(({ deleted }) => !deleted) ?? others[0];
    if (next) setParameters({ version: next.version, from: "" });
    else navigate(href(segments().slice(0, 1)));
  };
  return (
    <Dialog
      title={`Remove ${nameOf(props)}${version ? "" : " and all its versions"}?`}
      confirm={permanent ? "Remove permanently" : "Remove"}
      danger
      onConfirm={confirm}
      onClose={props.onClose}
    >
      {removed ? (
        <p>{forGood}</p>
      ) : (
        <Choices
          label="How to remove it"
          value={how}
          onChange={setHow}
          options={[
            {
              value: "soft",
              title: "Keep its records readable",
              text: "It leaves the lists, consumers can still find it by ID, and you can restore it.",
            },
            { value: "permanent", title: "Permanently", text: forGood },
          ]}
        />
      )}
    </Dialog>
  );
}

function RestoreDialog(props: DialogProps) {
  const { subject, version } = props;
  const [force, setForce] = useState(false);
  const confirm = () => restore(subject.subject, version?.version, force);
  return (
    <Dialog
      title={`Restore ${nameOf(props)}?`}
      confirm="Restore"
      onConfirm={confirm}
      onClose={props.onClose}
    >
      <p>It comes back with its ID, if it is compatible with the versions around it.</p>
      {subject.permissions.includes("configure") && (
        <Checkbox
          label="Restore it even if it is not compatible"
          value={force}
          onChange={setForce}
        />
      )}
    </Dialog>
  );
}

export function Manage(target: Target) {
  const { subject, version } = target;
  const [dialog, setDialog] = useState<ComponentChildren>();
  const props = { ...target, onClose: () => setDialog(undefined) };
  const state: State = (version ? version.ownState : subject.state) ?? "active";
  const removed = isRemoved(target);
  const mayAlter = subject.permissions.includes("alter");
  const mayChange = mayAlter && !removed;
  const activate = () =>
    annotate(subject.subject, version?.version, { state: "active", message: "" }).then(
      refresh,
      (error) => toast(error.message),
    );
  return (
    <>
      <Menu
        label={version ? "Manage version" : "Manage schema"}
        items={[
          mayChange &&
            version !== undefined && {
              label: "Edit name and comment",
              icon: "edit",
              run: () => setDialog(<EditDialog version={version} onClose={props.onClose} />),
            },
          mayChange &&
            state !== "active" && {
              label: state === "disabled" ? "Enable" : "Undo deprecation",
              icon: "passed",
              run: activate,
            },
          mayChange &&
            state !== "deprecated" && {
              label: "Deprecate",
              icon: "flag",
              run: () => setDialog(<StateDialog state="deprecated" {...props} />),
            },
          mayChange &&
            state !== "disabled" && {
              label: "Disable",
              icon: "ban",
              run: () => setDialog(<StateDialog state="disabled" {...props} />),
            },
          mayAlter &&
            removed && {
              label: "Restore",
              icon: "restore",
              run: () => setDialog(<RestoreDialog {...props} />),
            },
          subject.permissions.includes("delete") && {
            label: removed ? "Remove permanently" : "Remove",
            icon: "trash",
            danger: true,
            run: () => setDialog(<RemoveDialog {...props} />),
          },
        ]}
      />
      {dialog}
    </>
  );
}
