import type { FullVersion } from "../api/types";
import { Button, CopyButton } from "../components/button";
import { Code } from "../components/code";
import { Snippet } from "../components/layout";
import { Loading } from "../components/states";
import { download } from "../files";
import { useGradual } from "../gradual";
import { indentJson } from "../text/json";
import { FORMATS, readable } from "./formats";

export function Definition({ version }: { version: FullVersion }) {
  const text = useGradual(() => readable(version), [version.schema]);
  if (text === undefined) return <Loading />;
  const { language, extension } = FORMATS[version.format];
  const file = `${version.subject}-v${version.version}.${extension}`;
  const attached = Object.entries({ Metadata: version.metadata, Rules: version.ruleSet });
  return (
    <div class="definition">
      <div class="floating">
        <CopyButton text={text} what="definition" />
        <Button
          look="quiet"
          small
          icon="download"
          label="Download"
          onClick={() => download(file, `${text}\n`)}
        />
      </div>
      <Code label={`Definition of ${version.subject}`} text={text} language={language} />
      {attached.map(
        ([title, json]) =>
          json && (
            <div key={title} class="stack padded ruled">
              <h3>{title}</h3>
              <Snippet text={indentJson(json)} what={title.toLowerCase()} />
            </div>
          ),
      )}
    </div>
  );
}
