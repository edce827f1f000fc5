import type { ComponentChildren } from "preact";

interface Props {
  kind?: "primary" | "plain" | "quiet" | "danger";
  size?: "small" | "large";
  /** With an address, the button is a link. */
  href?: string;
  submit?: boolean;
  onClick?: () => void;
  disabled?: boolean;
  /** The button does nothing meanwhile. Unlike `disabled`, this keeps the focus. */
  isBusy?: boolean;
  /** A label for screen readers, where the text alone does not say enough. */
  label?: string;
  children: ComponentChildren;
}

export function Button({ kind = "plain", size, href, label, children, ...rest }: Props) {
  const shared = { class: `button ${kind} ${size ?? ""}`, "aria-label": label, children };
  if (href) return <a {...shared} href={href} onClick={rest.onClick} />;
  return (
    <button
      {...shared}
      type={rest.submit ? "submit" : "button"}
      disabled={rest.disabled}
      aria-busy={rest.isBusy}
      aria-disabled={rest.isBusy}
      onClick={() => rest.isBusy || rest.onClick?.()}
    />
  );
}
