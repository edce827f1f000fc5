import { useMemo, useRef, useState } from "preact/hooks";
import { encode } from "uqr";
import { linkForOthers, worksOnlyHere } from "../shell/server";
import { words } from "../shell/words";
import { Button } from "./button";
import { Notice } from "./notices";

export function QrCode({ text }: { text: string }) {
  const { size, data } = useMemo(() => encode(text, { ecc: "M", border: 4 }), [text]);
  const squares = data.flatMap((row, y) =>
    row.map((isDark, x) => (isDark ? `M${x} ${y}h1v1h-1z` : "")),
  );
  return (
    <svg class="qr" viewBox={`0 0 ${size} ${size}`} role="img" aria-label={words.qrCode}>
      <path d={squares.join("")} />
    </svg>
  );
}

/** A QR code, a code to read out and a link to copy. `to` is from `href`. */
export function Share({ to, code }: { to: string; code?: string }) {
  const link = linkForOthers(to);
  const text = useRef<HTMLParagraphElement>(null);
  const [isCopied, setCopied] = useState(false);
  const copy = () => {
    if (text.current) getSelection()?.selectAllChildren(text.current);
    // eslint-disable-next-line @typescript-eslint/no-deprecated -- plain HTTP has no clipboard API
    setCopied(document.execCommand("copy"));
  };
  // Cancelling the share sheet rejects.
  const send = () => void navigator.share({ url: link }).catch(() => undefined);
  return (
    <div class="share">
      <QrCode text={link} />
      {code && <p class="code">{code}</p>}
      <p class="link" ref={text}>
        {link}
      </p>
      <div class="row middle">
        <Button onClick={copy}>{isCopied ? `✓ ${words.copied}` : words.copy}</Button>
        {"share" in navigator && <Button onClick={send}>{words.send}</Button>}
      </div>
      {worksOnlyHere(link) && <Notice kind="warning">{words.onlyHere}</Notice>}
    </div>
  );
}
