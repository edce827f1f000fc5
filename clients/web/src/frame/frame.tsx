/** The header, footer and alerts around every screen. */

import type { ComponentChildren } from "preact";
import { useEffect, useRef } from "preact/hooks";
import { href, language, route } from "../shell";
import { chosenLanguage, LANGUAGES } from "../shell/language";
import { isBare } from "../shell/screen";
import { isStreamSuspended } from "../shell/tabs";
import { words } from "../shell/words";
import { Button, DelayNotice, Notice } from "../ui";
import mark from "../ui/mark.svg";
import { NameDialog } from "./naming";
import { SignedOutDialog } from "./signed-out";
import { PlayerMenu } from "./player-menu";

export function Frame(props: { alerts?: ComponentChildren; children: ComponentChildren }) {
  const main = useRef<HTMLElement>(null);
  const place = href(...route.value.slice(0, route.value[0] === "hand" ? 1 : 2));
  const lastPlace = useRef(place);
  useEffect(() => {
    if (lastPlace.current === place) return;
    lastPlace.current = place;
    // Move the focus as a page load would, so that a screen reader starts on the new screen.
    // WebKit would scroll to it a moment later, past the header.
    if (!main.current?.contains(document.activeElement))
      main.current?.focus({ preventScroll: true });
    scrollTo(0, 0);
  }, [place]);

  return (
    <>
      {!isBare.value && <Header onSkip={() => main.current?.focus()} />}
      <main ref={main} tabIndex={-1}>
        <div class={`alerts ${isBare.value ? "floating" : ""}`}>
          <DelayNotice />
          {isStreamSuspended.value && (
            <Notice kind="warning">
              {words.resting} <Button size="small">{words.wake}</Button>
            </Notice>
          )}
          {props.alerts}
        </div>
        {props.children}
      </main>
      {!isBare.value && <Footer />}
      <NameDialog />
      <SignedOutDialog />
    </>
  );
}

function Header({ onSkip }: { onSkip: () => void }) {
  const [section = ""] = route.value;
  const links = [
    [words.play, "", "new"],
    [words.lobby, "lobby"],
    [words.tournaments, "tournaments", "t", "season", "club", "ladders", "ladder"],
    [words.leaderboard, "ratings", "player"],
    [words.calculator, "hand"],
    [words.learn, "learn"],
  ];
  return (
    <header class="site-header baize">
      <div>
        <button type="button" class="button skip" onClick={onSkip}>
          {words.skip}
        </button>
        <a class="brand" href={href()}>
          <img src={mark} alt="" width={30} height={30} />
          Pegboard
        </a>
        <nav aria-label={words.menu}>
          {links.map(([text, ...sections]) => (
            <a
              href={href(...sections.slice(0, 1))}
              aria-current={sections.includes(section) ? "page" : undefined}
            >
              {text}
            </a>
          ))}
        </nav>
        <PlayerMenu />
      </div>
    </header>
  );
}

function Footer() {
  return (
    <footer class="site-footer">
      {Object.entries(LANGUAGES).map(([tag, name]) => (
        <button
          type="button"
          lang={tag}
          class={`button small ${tag === language.value ? "" : "quiet"}`}
          aria-pressed={tag === language.value}
          onClick={() => (chosenLanguage.value = tag)}
        >
          {name}
        </button>
      ))}
      <Button kind="quiet" size="small" href="licenses.txt">
        {words.licences}
      </Button>
    </footer>
  );
}
