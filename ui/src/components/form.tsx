import type { ComponentChildren } from "preact";
import { useId, useState } from "preact/hooks";
import { Icon } from "./icon";

export function Form({ onSubmit, children }: { onSubmit(): void; children: ComponentChildren }) {
  const submit = (event: Event) => {
    event.preventDefault();
    onSubmit();
  };
  return (
    <form class="stack" onSubmit={submit}>
      {children}
    </form>
  );
}

interface Control<Value> {
  label: string;
  value: Value;
  onChange(value: Value): void;
}

/** The values of a form, and a function that ties a control to one of them. */
export function useFields<Values>(start: Values) {
  const [values, setValues] = useState(start);
  const bind = <Key extends keyof Values>(key: Key) => ({
    value: values[key],
    onChange: (value: Values[Key]) => setValues({ ...values, [key]: value }),
  });
  return [values, bind] as const;
}

interface TextFieldProps extends Control<string> {
  hint?: ComponentChildren;
  /** Shown in place of the hint. */
  problem?: string;
  placeholder?: string;
  required?: boolean;
  secret?: boolean;
  /** Leaves the label to screen readers. */
  bare?: boolean;
  autocomplete?: string;
  /** Values to offer. */
  suggestions?: string[];
}

export function TextField({ label, value, onChange, hint, problem, ...more }: TextFieldProps) {
  const id = useId();
  const kind = more.secret
    ? ({ type: "password" } as const)
    : ({ type: "text", list: more.suggestions && `${id}-list` } as const);
  return (
    <div class="field">
      <label for={id} class={more.bare ? "unseen" : undefined}>
        {label}
      </label>
      <input
        {...(kind as object)}
        id={id}
        value={value}
        placeholder={more.placeholder}
        required={more.required}
        autocomplete={more.autocomplete ?? "off"}
        autocapitalize="off"
        spellcheck={false}
        aria-invalid={Boolean(problem)}
        aria-describedby={`${id}-hint`}
        onInput={(event) => onChange(event.currentTarget.value)}
      />
      {more.suggestions && (
        <datalist id={`${id}-list`}>
          {more.suggestions.map((text) => (
            <option key={text} value={text} />
          ))}
        </datalist>
      )}
      <small id={`${id}-hint`} class={problem ? "problem" : undefined}>
        {problem || hint}
      </small>
    </div>
  );
}

interface SelectProps<Value> extends Control<Value> {
  options: readonly (readonly [Value, string])[];
  /** Leaves the label to screen readers, where the options speak for themselves. */
  bare?: boolean;
}

export function Select<Value extends string>(props: SelectProps<Value>) {
  const id = useId();
  return (
    <div class="field">
      <label for={id} class={props.bare ? "unseen" : undefined}>
        {props.label}
      </label>
      <span class="select">
        <select
          id={id}
          value={props.value}
          onChange={(event) => props.onChange(event.currentTarget.value as Value)}
        >
          {props.options.map(([value, text]) => (
            <option key={value} value={value}>
              {text}
            </option>
          ))}
        </select>
        <Icon name="down" />
      </span>
    </div>
  );
}

export function Checkbox({ label, value, onChange, hint }: Control<boolean> & { hint?: string }) {
  return (
    <label class="tick">
      <input
        type="checkbox"
        checked={value}
        onChange={(event) => onChange(event.currentTarget.checked)}
      />
      <span>
        {label}
        {hint && <small>{hint}</small>}
      </span>
    </label>
  );
}

interface ChoicesProps<Value> extends Control<Value> {
  options: { value: Value; title: ComponentChildren; text?: string }[];
  look?: "cards" | "segments";
  disabled?: boolean;
}

export function Choices<Value extends string>(props: ChoicesProps<Value>) {
  const name = useId();
  return (
    <fieldset class={props.look ?? "cards"} aria-label={props.label} disabled={props.disabled}>
      {props.options.map((option) => (
        <label key={option.value} class="tick">
          <input
            type="radio"
            name={name}
            checked={option.value === props.value}
            onChange={() => props.onChange(option.value)}
          />
          <span>
            {option.title}
            {option.text && <small>{option.text}</small>}
          </span>
        </label>
      ))}
    </fieldset>
  );
}

/** The key "/" leads to the first one on the page. */
export function Search({ label, value, onChange }: Control<string>) {
  return (
    <div class="search">
      <Icon name="search" />
      <input
        type="search"
        aria-label={label}
        placeholder={label}
        value={value}
        autocomplete="off"
        autocapitalize="off"
        spellcheck={false}
        onInput={(event) => onChange(event.currentTarget.value)}
      />
      <kbd>/</kbd>
    </div>
  );
}
