// The editor, and the other views of the text in it.
import { useEffect, useRef } from "preact/hooks";
import type { Check } from "../api/types";
import { Button } from "../components/button";
import { Code } from "../components/code";
import { Card, chosenTab, Tabs } from "../components/layout";
import { Empty, Refusal } from "../components/states";
import { readText } from "../files";
import { useAction } from "../load";
import { here, parameter, setParameters } from "../router";
import { ChangeList } from "../schema/changes";
import { FieldTree } from "../schema/fields";
import { FORMATS } from "../schema/formats";
import { TextDiff } from "../schema/text-diff";
import { size } from "../text/words";
import type { Draft } from "./draft";
import { ReferenceEditor } from "./references";
import { guessFormat, TEMPLATES } from "./suggestions";

// The most that a registry can be set to take; a larger file would only exhaust the page.
const LARGEST_FILE = 128 << 20;

interface SourceProps {
  draft: Draft;
  change(changes: Partial<Draft>): void;
  check?: Check;
  /** The text of the version that this one follows. */
  previous?: string;
}

function useUpload({ draft, change }: SourceProps) {
  const upload = useAction(async (file: File) => {
    if (file.size > LARGEST_FILE) throw new Error(`${file.name} is too large: ${size(file.size)}.`);
    const text = await readText(file);
    if (!text.trim()) throw new Error(`${file.name} is empty.`);
    change({ text, format: guessFormat(text, file.name) ?? draft.format });
    setParameters({ tab: "" });
  });
  useEffect(() => {
    const accept = (event: DragEvent) => {
      if (!event.dataTransfer?.types.includes("Files")) return;
      event.preventDefault();
      const [file] = event.dataTransfer.files;
      if (file) upload.run(file);
    };
    addEventListener("dragover", accept);
    addEventListener("drop", accept);
    return () => {
      removeEventListener("dragover", accept);
      removeEventListener("drop", accept);
    };
  });
  return upload;
}

export function Source(props: SourceProps) {
  const { draft, change, check, previous } = props;
  const upload = useUpload(props);
  const picker = useRef<HTMLInputElement>(null);
  const references = draft.references.length;
  const tabs = [
    ["", "Definition"],
    ["preview", "Preview"],
    ...(previous === undefined ? [] : ([["changes", "Changes"]] as const)),
    ["references", references ? `References (${references})` : "References"],
  ] as const;
  const tab = chosenTab<string>(tabs, parameter("tab"));
  // Pasting into an empty editor chooses the format; typing leaves the choice alone.
  const edit = (text: string) =>
    change({ text, format: (!draft.text.trim() && guessFormat(text)) || draft.format });
  return (
    <Card flush>
      <Tabs<string>
        label="Views of the draft"
        tabs={tabs}
        current={tab}
        hrefOf={(tab) => here({ tab })}
      >
        {!draft.text && (
          <Button look="quiet" small onClick={() => change({ text: TEMPLATES[draft.format] })}>
            Use an example
          </Button>
        )}
        <Button small icon="upload" onClick={() => picker.current?.click()}>
          Upload a file
        </Button>
        <input
          ref={picker}
          type="file"
          hidden
          onChange={({ currentTarget: input }) => {
            if (input.files?.[0]) upload.run(input.files[0]);
            input.value = "";
          }}
        />
      </Tabs>
      <Refusal error={upload.error} />
      <div hidden={tab !== ""}>
        <Code
          label="Definition"
          text={draft.text}
          language={FORMATS[draft.format].language}
          placeholder="Write or paste a schema, or drop an .avsc, .proto or .json file here"
          onChange={edit}
        />
      </div>
      {tab === "preview" &&
        (check?.tree ? (
          <FieldTree root={check.tree} />
        ) : (
          <Empty icon="schemas" title="Nothing to preview">
            The fields show here once the definition is valid.
          </Empty>
        ))}
      {tab === "changes" && (
        <>
          <ChangeList changes={check?.changes ?? []} />
          <TextDiff before={previous ?? ""} after={draft.text} format={draft.format} unified />
        </>
      )}
      {tab === "references" && (
        <ReferenceEditor
          value={draft.references}
          onChange={(references) => change({ references })}
        />
      )}
    </Card>
  );
}
