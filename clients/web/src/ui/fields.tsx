import type { ComponentChildren } from "preact";
import { useId, useState } from "preact/hooks";
import { useUnloadWarning } from "../shell/unsaved";

interface Labelled<T> {
  label: string;
  hint?: string;
  value: T;
  onChange: (value: T) => void;
}

type Options<T> = readonly (readonly [value: T, label: string])[];

interface InputProps {
  type?: "text" | "number" | "date" | "datetime-local" | "search";
  inputMode?: "numeric" | "decimal";
  /** The id of a `datalist` with suggestions. */
  list?: string;
  min?: number;
  max?: number;
  step?: number | "any";
  maxLength?: number;
  placeholder?: string;
  required?: boolean;
  disabled?: boolean;
  autocomplete?: string;
  autocapitalize?: "off" | "words" | "characters";
  /** Off by default, because an iPhone would correct names and codes into words. */
  autoCorrect?: "on";
  spellcheck?: boolean;
}

interface FormProps {
  onSubmit: () => void;
  class?: string;
  /** Its values are stored, as by `useDraft`, so a reload needs no warning. */
  survivesReload?: boolean;
  children: ComponentChildren;
}

export function Form(props: FormProps) {
  const [isEdited, setEdited] = useState(false);
  useUnloadWarning(isEdited && !props.survivesReload);
  const submit = (event: Event) => {
    event.preventDefault();
    setEdited(false);
    props.onSubmit();
  };
  return (
    <form class={props.class ?? "stack"} onSubmit={submit} onInput={() => setEdited(true)}>
      {props.children}
    </form>
  );
}

function Label(props: {
  label: string;
  hint?: string;
  control: (names: { id: string; "aria-describedby"?: string }) => ComponentChildren;
}) {
  const id = useId();
  return (
    <div class="field">
      <label for={id}>{props.label}</label>
      {props.control({ id, "aria-describedby": props.hint && `${id}-hint` })}
      {props.hint && <small id={`${id}-hint`}>{props.hint}</small>}
    </div>
  );
}

export function Field({ label, hint, onChange, type, ...input }: Labelled<string> & InputProps) {
  const kind = (type ?? "text") as "text"; // Preact's types reject a union of input types.
  return (
    <Label
      label={label}
      hint={hint}
      control={(names) => (
        <input
          autoCorrect="off"
          {...names}
          {...input}
          type={kind}
          onInput={(event) => onChange(event.currentTarget.value)}
        />
      )}
    />
  );
}

/** It shows the viewer's own time, and its value is in UTC. */
export function TimeField({ value, onChange, ...label }: Labelled<string>) {
  const time = new Date(value);
  const local =
    value && new Date(+time - time.getTimezoneOffset() * 60_000).toISOString().slice(0, 16);
  const change = (typed: string) =>
    onChange(Date.parse(typed) ? new Date(typed).toISOString() : "");
  return <Field {...label} type="datetime-local" value={local} onChange={change} />;
}

export function Select<T>({
  options,
  value,
  onChange,
  ...rest
}: Labelled<T> & { options: Options<T> }) {
  const choose = (index: number) => options[index] && onChange(options[index][0]);
  return (
    <Label
      {...rest}
      control={(names) => (
        <select {...names} onChange={(event) => choose(event.currentTarget.selectedIndex)}>
          {options.map(([each, text]) => (
            <option selected={each === value}>{text}</option>
          ))}
        </select>
      )}
    />
  );
}

/** A few options side by side. */
export function Choice<T>(props: Labelled<T> & { options: Options<T> }) {
  const name = useId();
  return (
    <fieldset class="field">
      <legend>{props.label}</legend>
      <div class="choice">
        {props.options.map(([each, text]) => (
          <label>
            <input
              type="radio"
              name={name}
              checked={each === props.value}
              onChange={() => props.onChange(each)}
            />
            <span>{text}</span>
          </label>
        ))}
      </div>
      {props.hint && <small>{props.hint}</small>}
    </fieldset>
  );
}

export function Checkbox({ label, hint, value, onChange }: Labelled<boolean>) {
  return (
    <label class="checkbox">
      <input type="checkbox" checked={value} onChange={() => onChange(!value)} />
      <span>
        {label}
        {hint && <small>{hint}</small>}
      </span>
    </label>
  );
}
